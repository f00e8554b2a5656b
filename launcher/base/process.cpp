#include "jlaunch/base/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <utility>

#include "jlaunch/base/error.hpp"

namespace jlaunch {
namespace {

std::vector<char*> c_strings(const Words& words) {
  std::vector<char*> pointers;
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

Words changed_environment(const Words& changes) {
  Words variables;
  for (char* const* entry = environ; *entry != nullptr; ++entry) variables.emplace_back(*entry);
  for (const std::string& change : changes) {
    const std::string prefix = change.substr(0, change.find('=')) + "=";
    std::erase_if(variables, [&](const std::string& variable) { return variable.starts_with(prefix); });
    if (change.starts_with(prefix)) variables.push_back(change);
  }
  return variables;
}

struct Pipe {
  Descriptor reading;
  Descriptor writing;
};

Pipe make_pipe(const std::string& program) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw file_error("run", program, errno);
  return {.reading = Descriptor(ends[0]), .writing = Descriptor(ends[1])};
}

// Nothing may unwind into the parent's frames.
[[noreturn]] void run_body(const std::function<int()>& body) {
  try {
    _exit(body());
  } catch (const std::exception& error) {
    write_all(STDERR_FILENO, fmt::format("{}\n", error.what()));
  }
  _exit(127);
}

// Runs between fork and exec, so it must not allocate. posix_spawn cannot set a directory on glibc 2.17.
[[noreturn]] void become_child(const ProcessSpec& spec, char* const* argv, char* const* variables, int output,
                               int failure) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (spec.capture) {
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
  }
  if (spec.body) {
    close(failure);
    close(output);
    run_body(spec.body);
  }
  if (spec.directory.empty() || chdir(spec.directory.c_str()) == 0) execvpe(argv[0], argv, variables);
  const int error_number = errno;
  write_all(failure, {reinterpret_cast<const char*>(&error_number), sizeof error_number});
  _exit(127);
}

}  // namespace

ChildProcess::ChildProcess(const ProcessSpec& spec) {
  const std::string& program = spec.command.at(0);
  const Words variables = changed_environment(spec.environment);
  const std::vector<char*> argv = c_strings(spec.command);
  const std::vector<char*> environment = c_strings(variables);
  Pipe output = make_pipe(program);
  Pipe failure = make_pipe(program);
  pid_ = fork();
  if (pid_ < 0) throw file_error("run", program, errno);
  if (pid_ == 0) become_child(spec, argv.data(), environment.data(), output.writing.get(), failure.writing.get());
  failure.writing = Descriptor();
  output_ = std::move(output.reading);
  int error_number = 0;
  if (TEMP_FAILURE_RETRY(read(failure.reading.get(), &error_number, sizeof error_number)) > 0) {
    wait();
    throw file_error("run", program, error_number);
  }
}

ChildProcess::~ChildProcess() {
  if (poll_status()) return;
  kill(pid_, SIGKILL);
  wait();
}

std::optional<std::string> ChildProcess::read_output(int timeout_milliseconds) {
  pollfd ready{.fd = output_.get(), .events = POLLIN};
  if (poll(&ready, 1, timeout_milliseconds) <= 0) return "";
  std::string chunk(std::size_t{64} << 10U, '\0');
  const ssize_t count = TEMP_FAILURE_RETRY(read(output_.get(), chunk.data(), chunk.size()));
  if (count <= 0) return std::nullopt;
  chunk.resize(static_cast<std::size_t>(count));
  return chunk;
}

std::optional<int> ChildProcess::collect(int flags) {
  if (status_) return status_;
  int status = 0;
  const auto ended = TEMP_FAILURE_RETRY(waitpid(pid_, &status, flags));
  if (ended < 0) status_ = 127;
  if (ended > 0) status_ = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
  return status_;
}

std::optional<int> ChildProcess::poll_status() {
  return collect(WNOHANG);
}

int ChildProcess::wait() {
  return collect(0).value_or(127);
}

ProcessResult run_process(const ProcessSpec& spec, const std::function<void(std::string_view)>& on_output) {
  constexpr int kPatienceMilliseconds = 200;
  ChildProcess child(spec);
  ProcessResult result;
  // A daemon that the child left behind may hold the pipe open for ever.
  for (bool ended = false;; ended = child.poll_status().has_value()) {
    const auto chunk = child.read_output(ended ? 0 : kPatienceMilliseconds);
    if (!chunk || (ended && chunk->empty())) break;
    result.output += *chunk;
    if (on_output && !chunk->empty()) on_output(*chunk);
  }
  result.status = child.wait();
  return result;
}

void exec_program(const Words& command) {
  const std::vector<char*> argv = c_strings(command);
  execvp(argv[0], argv.data());
  throw file_error("run", command[0], errno);
}

}  // namespace jlaunch
