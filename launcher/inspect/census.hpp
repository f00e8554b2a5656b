// The classes, loaders and threads of a live JVM: the landmarks of a heap walk.
//
// Each is pinned by one global reference and tagged with its node, for as long as the census lives and no longer.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "heap_graph.hpp"
#include "java_fields.hpp"

namespace jlaunch {

using LoaderId = std::size_t;
constexpr LoaderId kBootstrap = 0;

// In order of preference: a path from an earlier kind says more about what to mend.
enum class RootKind : std::uint8_t { kRunningCode, kClass, kThread, kLocal, kNativeGlobal, kVm, kVmUnsure };

struct Root {
  RootKind kind = RootKind::kVm;
  ObjectKey target = 0;  // a node, once the walk is over
  Node thread = 0;
  jmethodID method = nullptr;
};

struct LoadedClass {
  std::string name;
  LoaderId loader = kBootstrap;
  bool permanent = false;  // never unloaded, and so a root
  bool inert = false;      // its instances cannot lead to a loader
  bool throwable = false;  // known only where it matters, on Java 8

  // For a java.lang.ref.Reference: the fields that hold nothing strongly, and the link that its referent still makes.
  std::optional<std::uint32_t> referent;
  std::optional<std::uint32_t> discovered;
  std::optional<Link> referent_link;

  [[nodiscard]] bool is_array() const { return name.ends_with("[]"); }
  [[nodiscard]] bool is_hidden() const { return name.find('/') != std::string::npos; }
};

struct Loader {
  Node node = 0;
  std::string name;  // as given; may be empty
  std::string type;
  LoaderId parent = kBootstrap;
  std::vector<Node> classes;  // without arrays and hidden classes, the oldest first
  bool of_jdk = false;        // the bootstrap or the platform loader
  bool permanent = false;     // those, or the class path's

  // `"app" (java.net.URLClassLoader)`, or the type alone.
  [[nodiscard]] std::string title() const;
};

class Census {
 public:
  // Makes a JVMTI environment of its own, whose tags end with it.
  Census(JavaVM* java_vm, JNIEnv* env);
  Census(const Census&) = delete;
  Census& operator=(const Census&) = delete;
  ~Census();

  // Finds the classes and their loaders.
  void count_classes();
  // Adds what only a heap walk needs.
  void prepare_walk();

  [[nodiscard]] Node landmarks() const { return static_cast<Node>(pins_.size()); }
  [[nodiscard]] jobject object(Node landmark) const { return pins_[landmark]; }
  [[nodiscard]] jclass mirror(Node type) const { return static_cast<jclass>(pins_[type]); }
  [[nodiscard]] bool is_class(Node node) const { return node != 0 && node < classes.size(); }
  // 0 for null, and for an object that is no landmark.
  [[nodiscard]] Node node_of(jobject object) const;
  // The node of a class that the census knows, else 0.
  [[nodiscard]] Node class_node(jlong tag) const { return static_cast<std::size_t>(tag) < classes.size() ? tag : 0; }

  LiveVm vm;
  std::vector<LoadedClass> classes;  // by node; 0 stands for any class that was loaded since
  std::vector<Loader> loaders;       // the oldest first
  std::map<Node, LoaderId> loader_at;
  std::map<Node, std::string> thread_names;
  Node class_of_classes = 0;
  // Roots and references that keep things alive, but that a JVMTI heap walk does not report.
  std::vector<Root> unreported_roots;
  std::vector<std::vector<Edge>> unreported_edges;  // by landmark

 private:
  Node pin(jobject object);
  LoaderId add_loader(jobject loader);
  void classify(Node type, Node reference);
  void link_mirror(Node type, const std::vector<JavaField>& fields);
  void link_stack_traces(Node throwable);
  void add_thread(jthread thread);

  std::vector<jobject> pins_;
};

}  // namespace jlaunch
