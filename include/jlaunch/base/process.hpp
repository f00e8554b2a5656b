// Other programs: build tools, start scripts, and JVMs that must not share this process.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "jlaunch/base/files.hpp"
#include "jlaunch/base/text.hpp"

namespace jlaunch {

struct ProcessSpec {
  Words command;          // the first word is looked up on PATH
  Words environment;      // changes to ours: "NAME=value" sets, a bare "NAME" removes
  std::string directory;  // empty for ours
  bool capture = true;    // standard output and error go to one pipe, and standard input is empty
  // Runs in the child in place of the command, which then only names it. This process must have no other thread.
  std::function<int()> body;
};

class ChildProcess {
 public:
  // Throws Error if the program cannot be started. The child is killed if the calling thread ends first.
  explicit ChildProcess(const ProcessSpec& spec);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  // Kills a child that is still running.
  ~ChildProcess();

  [[nodiscard]] pid_t pid() const { return pid_; }
  // What arrives within the time, which may be nothing; no value once the output has ended.
  std::optional<std::string> read_output(int timeout_milliseconds);
  // The exit status as a shell gives it: 128 + N for signal N.
  std::optional<int> poll_status();
  int wait();

 private:
  std::optional<int> collect(int flags);

  pid_t pid_ = -1;
  Descriptor output_;
  std::optional<int> status_;
};

struct ProcessResult {
  int status = 0;
  std::string output;
};

// Runs a program to its end. `on_output` sees the output as it arrives.
ProcessResult run_process(const ProcessSpec& spec, const std::function<void(std::string_view)>& on_output = {});

// Replaces this process.
[[noreturn]] void exec_program(const Words& command);

}  // namespace jlaunch
