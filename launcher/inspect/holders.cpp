#include "holders.hpp"

#include <algorithm>

#include "jvmti_support.hpp"

namespace jlaunch {
namespace {

// A hidden class's suffix, and before 21 a lambda's number, change from one loader to the next.
std::string stable_name(std::string_view name) {
  constexpr std::string_view kLambda = "$$Lambda";
  const std::size_t suffix = name.find('/');
  if (suffix == std::string_view::npos) return std::string(name);
  const std::size_t lambda = name.find(kLambda);
  const std::size_t member = name.find_first_of(".[", suffix);
  return fmt::format("{}{}", name.substr(0, lambda < suffix ? lambda + kLambda.size() : suffix),
                     member == std::string_view::npos ? "" : name.substr(member));
}

std::string_view vm_link_name(std::uint32_t kind) {
  switch (kind) {
    case JVMTI_HEAP_REFERENCE_CLASS:
      return "the class";
    case JVMTI_HEAP_REFERENCE_CLASS_LOADER:
      return "the loader";
    case JVMTI_HEAP_REFERENCE_FIELD:
      return "the stack trace";
    case JVMTI_HEAP_REFERENCE_SIGNERS:
      return "the signers";
    case JVMTI_HEAP_REFERENCE_PROTECTION_DOMAIN:
      return "the protection domain";
    case JVMTI_HEAP_REFERENCE_INTERFACE:
    case JVMTI_HEAP_REFERENCE_SUPERCLASS:
      return "a supertype";
    case JVMTI_HEAP_REFERENCE_CONSTANT_POOL:
      return "a constant";
    default:
      return "a class";
  }
}

std::string_view kind_by_root(RootKind root) {
  switch (root) {
    case RootKind::kRunningCode:
      return "running-thread";
    case RootKind::kThread:
      return "thread";
    case RootKind::kLocal:
      return "local-variable";
    case RootKind::kNativeGlobal:
      return "native-reference";
    default:
      return "jvm";
  }
}

Words with_repeats_folded(const Words& steps) {
  Words folded;
  for (std::size_t start = 0, end = 0; start < steps.size(); start = end) {
    while (end < steps.size() && steps[end] == steps[start]) ++end;
    folded.push_back(end - start == 1 ? steps[start] : fmt::format("{} ({} times)", steps[start], end - start));
  }
  return folded;
}

}  // namespace

// Where a rule names the holder, it does not matter how the path got there.
std::string Hold::way() const {
  return fmt::format("{} {} {} {}", static_cast<int>(grip), rule->kind, holder, rule->through.empty() ? anchor : "");
}

std::string PathReader::field_name(Node type, std::uint32_t index) {
  const auto [known, added] = field_names_.try_emplace(type);
  if (added && census_.is_class(type)) known->second = indexed_field_names(census_.vm, census_.mirror(type));
  return index < known->second.size() ? stable_name(known->second[index]) : "a field of a class that has just loaded";
}

PathReader::Step PathReader::step_of(const Hop& hop) {
  const Node subject = census_.is_class(hop.from) ? hop.from : hop.type;
  const std::string name = stable_name(census_.classes[subject].name);
  Step step;
  switch (hop.label.link) {
    case Link::kElement:
      return {name};
    case Link::kVm:
      return {fmt::format("{} of {}", vm_link_name(hop.label.index), name)};
    case Link::kMirror:
      step.field = "java.lang.Class." +
                   declared_fields(census_.vm, census_.mirror(census_.class_of_classes))->at(hop.label.index).name;
      step.text = fmt::format("{} of {}", step.field, name);
      return step;
    case Link::kSoft:
      return {fmt::format("{} (soft)", name)};
    default:
      step.field = field_name(subject, hop.label.index);
      step.is_static = hop.label.link == Link::kStatic;
      step.text = step.is_static ? "static " + step.field : step.field;
      // By the class that declares the field: a server's own kind of thread still has the JDK's fields.
      step.in_jdk = census_.loaders[census_.classes[subject].loader].of_jdk || step.field.starts_with("java.");
      return step;
  }
}

std::string PathReader::method_name(jmethodID method) const {
  const LocalFrame frame(census_.vm.env);
  JvmtiMemory<char> name(census_.vm.jvmti);
  jclass type = nullptr;
  if (method == nullptr || census_.vm.jvmti->GetMethodDeclaringClass(method, &type) != JVMTI_ERROR_NONE) {
    return "native code";
  }
  check_jvmti(census_.vm.jvmti->GetMethodName(method, name.out(), nullptr, nullptr), "name a method");
  return stable_name(fmt::format("{}.{}", class_name(census_.vm.jvmti, type), name.get()));
}

// Its `field` names the holder where no later step does.
PathReader::Step PathReader::root_step(const HeapPath& path, const std::string& thread) const {
  const std::string method = method_name(path.root.method);
  switch (path.root.kind) {
    case RootKind::kRunningCode:
      return {fmt::format("{}, running {}", thread, method), "a thread in " + method};
    case RootKind::kLocal:
      return {fmt::format("{}, a variable of {}", thread, method), "a variable of " + method};
    case RootKind::kThread:
      return {thread, "a running thread"};
    case RootKind::kClass:
      return {"", "class " + census_.classes[path.root.target].name};
    case RootKind::kNativeGlobal:
      return {"a JNI global reference", "a JNI global reference"};
    default:
      return {"the JVM", "the JVM"};
  }
}

std::size_t PathReader::find_holder(const std::vector<Step>& steps, const HeapPath& path, Hold& hold) const {
  std::size_t anchor = 0;
  std::size_t jdk_tail = 0;
  std::size_t holder = 0;
  for (std::size_t at = 1; at < steps.size(); ++at) {
    if (steps[at].is_static) anchor = at;
    if (!steps[at].in_jdk) jdk_tail = at;
    if (steps[at].is_static || (!steps[at].field.empty() && !is_listed(rules_.plumbing, steps[at].field))) holder = at;
  }
  if (anchor != 0) hold.anchor = steps[anchor].field;
  for (const RootRule& rule : rules_.roots) {
    const std::size_t first = std::max<std::size_t>({1, anchor, rule.anywhere ? 0 : jdk_tail});
    for (std::size_t at = steps.size() - 1; at >= first; --at) {
      if (!is_listed(rule.through, steps[at].field)) continue;
      hold.rule = &rule;
      return at;
    }
  }
  hold.rule = &rules_.root(anchor != 0 ? "static-field" : kind_by_root(path.root.kind));
  return holder;
}

Hold PathReader::read(const HeapPath& path) {
  Hold hold{.grip = path.grip};
  if (path.root.kind != RootKind::kClass && path.root.kind <= RootKind::kLocal) {
    const auto name = census_.thread_names.find(path.root.thread);
    hold.thread = name == census_.thread_names.end() ? "a thread" : fmt::format("thread \"{}\"", name->second);
  }
  std::vector<Step> steps{root_step(path, hold.thread)};
  for (const Hop& hop : path.hops) {
    if (hop.skipped > 0) steps.push_back({fmt::format("({} left out)", counted(hop.skipped, "step"))});
    steps.push_back(step_of(hop));
  }
  Step& holder = steps[find_holder(steps, path, hold)];
  hold.holder = holder.field;
  holder.text = (holder.text.empty() ? holder.field : holder.text) + " (the holder)";
  for (const Step& step : steps) {
    if (!step.text.empty()) hold.steps.push_back(step.text);
  }
  hold.steps = with_repeats_folded(hold.steps);
  if (!census_.loader_at.contains(path.end)) {
    hold.entry = census_.is_class(path.end) ? path.end : path.end_type;
    const std::string name = stable_name(census_.classes[hold.entry].name);
    hold.steps.push_back(fmt::format("{} {}", hold.entry == path.end ? "class" : "an instance of", name));
  }
  hold.steps.push_back("loader " + census_.loaders[owner_of(census_, path.end, path.end_type)].title());
  return hold;
}

}  // namespace jlaunch
