// A temporary shim whose `java` writes down its command line, and waits to be told whether to run.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "file_tree.hpp"
#include "jlaunch/builds/build.hpp"
#include "jlaunch/jvm/jdk.hpp"

namespace jlaunch {

struct JavaCall {
  pid_t pid = 0;
  Words words;
  std::string added_options;   // what the script put in JDK_JAVA_OPTIONS
  std::optional<Build> build;  // none for -version and the like
};

class AskingShim {
 public:
  explicit AskingShim(const Jdk& jdk);

  // Leads a script to this shim, and makes any `java` of release 9 or later that goes around it fail at once.
  [[nodiscard]] Words environment() const;
  [[nodiscard]] bool was_bypassed(std::string_view script_output) const;

  // The callers are waiting, so the argument files that they name still exist.
  std::vector<JavaCall> new_calls();
  void let_run(const JavaCall& call) const;
  void hold_back(const JavaCall& call) const;

 private:
  [[nodiscard]] JavaCall read_call(pid_t pid) const;
  [[nodiscard]] std::string call_file(pid_t pid, std::string_view extension) const;

  const Jdk& jdk_;
  TemporaryFolder folder_;
  std::string home_;
  std::string calls_;
};

// Whether the standard output of `pid` is a pipe that the script reads, as in $(java ...).
bool is_read_by_script(pid_t pid, pid_t script);

}  // namespace jlaunch
