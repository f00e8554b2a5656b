// Which JVM does a script end in? One that it `exec`s. One whose output it reads is a helper, and runs. Any other
// cannot be told apart in advance, so it is held back as if it had succeeded; if another JVM follows, it was a helper
// after all, and the script is run again with that one let through.
#include "jlaunch/builds/script.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <set>
#include <thread>

#include "file_tree.hpp"
#include "jlaunch/base/environment.hpp"
#include "jlaunch/base/error.hpp"
#include "jlaunch/base/paths.hpp"
#include "jlaunch/base/process.hpp"
#include "script_call.hpp"
#include "tool.hpp"

namespace jlaunch {
namespace {

constexpr int kScriptPollMilliseconds = 10;
constexpr std::size_t kMostHelpers = 20;

class ScriptRun {
 public:
  ScriptRun(const Words& command, const Jdk& jdk, std::size_t helpers)
      : shim_(jdk), helpers_(helpers), script_({.command = command, .environment = shim_.environment()}) {}

  // Returns once the script has ended, or it is clear what it would end in.
  void watch() {
    // A JVM that is put in the background may call after the script has gone.
    constexpr std::chrono::seconds kPatience(2);
    auto last_alive = std::chrono::steady_clock::now();
    while (!settled_) {
      const auto chunk = script_.read_output(kScriptPollMilliseconds);
      if (!chunk) std::this_thread::sleep_for(std::chrono::milliseconds(kScriptPollMilliseconds));
      output_ += chunk.value_or("");
      for (const JavaCall& call : shim_.new_calls()) answer(call);
      if (!script_.poll_status() || !chunk.value_or("").empty()) {
        last_alive = std::chrono::steady_clock::now();
      } else if (waitpid(-1, nullptr, WNOHANG) < 0 || std::chrono::steady_clock::now() - last_alive > kPatience) {
        return;
      }
    }
  }

  [[nodiscard]] bool held_back_a_helper() const { return held_back_a_helper_; }

  Build result(const std::string& name, const BuildConsole& console) {
    if (held_ && (settled_ || script_.poll_status() == 0)) return *held_->build;
    show_tool_output(output_, console);
    const int status = script_.poll_status().value_or(0);
    if (held_) {
      throw Error(
          "script",
          fmt::format("{} failed with status {} once {} was held back", name, status, held_->build->program.main.name),
          "use the script's way of running in the foreground");
    }
    if (status != 0 && !shim_.was_bypassed(output_)) {
      throw Error("script", fmt::format("{} failed with status {}", name, status), "see its message above");
    }
    throw Error("script", fmt::format("{} started no application through JAVA_HOME or the `java` on PATH", name),
                "make it run \"$JAVA_HOME/bin/java\", and give it the arguments that start the application");
  }

 private:
  void answer(const JavaCall& call) {
    if (settled_) return;
    const bool is_exec = call.pid == script_.pid();
    if (!call.build || (!is_exec && is_read_by_script(call.pid, script_.pid()))) return shim_.let_run(call);
    if (held_) {
      // The same command again is a loop that restarts the application.
      held_back_a_helper_ = call.words != held_->words;
      settled_ = true;
    } else if (!is_exec && helpers_ > 0) {
      --helpers_;
      shim_.let_run(call);
    } else {
      held_ = call;
      settled_ = is_exec;
      shim_.hold_back(call);
    }
  }

  AskingShim shim_;
  std::size_t helpers_;
  ChildProcess script_;
  std::string output_;
  std::optional<JavaCall> held_;
  bool settled_ = false;
  bool held_back_a_helper_ = false;
};

}  // namespace

Build run_start_script(const Words& command, const Jdk& jdk, const BuildConsole& console) {
  if (command.empty()) throw Error("usage", "--script needs a script", "write `--script -- bin/start.sh ARGS`");
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  for (std::size_t helpers = 0; helpers <= kMostHelpers; ++helpers) {
    ScriptRun run(command, jdk, helpers);
    run.watch();
    if (!run.held_back_a_helper()) return run.result(command[0], console);
  }
  throw Error("limit", fmt::format("{} starts more than {} JVMs", command[0], kMostHelpers),
              "make it `exec` the application's");
}

}  // namespace jlaunch
