// The JDK as code on the class path sees it, given the JVM's options. It may be used from many threads.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "jlaunch/analysis/application.hpp"
#include "jlaunch/jvm/jdk_classes.hpp"
#include "shared.hpp"

namespace jlaunch {

class Platform {
 public:
  explicit Platform(const Application& application);

  [[nodiscard]] int release() const { return release_; }
  [[nodiscard]] bool previews() const { return previews_; }
  [[nodiscard]] bool verifies() const { return verifies_; }
  // Null where a lock is written with no JDK at hand.
  [[nodiscard]] const JdkClasses* classes() const { return classes_.get(); }

  // Whether the JVM would not look on the class path for this class. From 9 on a module claims its whole package.
  [[nodiscard]] bool claims(std::string_view name) const;
  [[nodiscard]] bool supplies(std::string_view name) const { return claims(name) && classes_->has(name); }
  // Whether code on the class path may use the public classes of a package of the JDK.
  [[nodiscard]] bool exports(std::string_view package) const;

 private:
  struct Package {
    std::string name;
    Once judged;
    bool exported = false;
  };

  void take_option(std::string_view option);
  [[nodiscard]] bool judge_export(std::string_view package) const;

  std::unique_ptr<const JdkClasses> classes_;
  int release_;
  bool previews_ = false;
  bool verifies_ = true;
  bool lenient_;  // up to 15, what Java 8 had stays open
  Words added_modules_;
  Words added_exports_;  // "java.base/sun.nio.ch"
  mutable NameTable<Package> packages_{256};
};

// Whether some JDK has, or once had, classes with names like this one.
bool has_jdk_like_name(std::string_view name);

}  // namespace jlaunch
