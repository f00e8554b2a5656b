#include "jlaunch/report/console.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <memory>
#include <mutex>

#include "formats.hpp"
#include "jlaunch/base/environment.hpp"
#include "jlaunch/base/error.hpp"
#include "jlaunch/base/files.hpp"
#include "jlaunch/report/text_report.hpp"

namespace jlaunch {
namespace {

bool is_smart_terminal(int descriptor) {
  return isatty(descriptor) != 0 && environment_variable("TERM") != "dumb";
}

std::string findings_as_text(const Findings& findings, bool colour) {
  std::string text;
  for (const Finding& finding : findings) text += "jlaunch: " + render_finding(finding, {.colour = colour});
  return text;
}

void say_line(const std::string& text, Severity severity, std::string_view message) {
  write_all(STDERR_FILENO,
            logs_json() ? finding_as_log_line({.severity = severity, .message = std::string(message)}) : text);
}

// Kubernetes keeps only the end of a longer message, and the start is what matters.
std::string termination_message(const Findings& findings) {
  constexpr std::size_t kMostBytes = 4096;
  constexpr std::string_view kRest = "\n(the rest is in the container's log)\n";
  std::string text = findings_as_text(findings, false);
  if (text.size() <= kMostBytes) return text;
  text.resize(kMostBytes - kRest.size());
  if (const std::size_t line_end = text.rfind('\n'); line_end != std::string::npos) text.resize(line_end);
  while (!is_utf8(text)) text.pop_back();
  return text.append(kRest);
}

class ProgressBar {
 public:
  void show(const char* step, std::size_t done, std::size_t total) {
    constexpr std::size_t kWidth = 30;
    const std::scoped_lock lock(mutex_);
    const auto now = std::chrono::steady_clock::now();
    if (done >= total) {
      write_all(STDERR_FILENO, "\r\033[K");
    } else if (now - drawn_ > std::chrono::milliseconds(50)) {
      drawn_ = now;
      const std::string filled(kWidth * done / total, '=');
      write_all(STDERR_FILENO, fmt::format("\r{} [{:<{}}] {}%\033[K", step, filled, kWidth, 100 * done / total));
    }
  }

 private:
  std::mutex mutex_;
  std::chrono::steady_clock::time_point drawn_;
};

}  // namespace

void print_result(std::string_view text) {
  if (!write_all(STDOUT_FILENO, text)) throw file_error("write", "standard output", errno);
}

void print_line(std::string_view line) {
  print_result(printable(line) + "\n");
}

bool logs_json() {
  return environment_variable("JLAUNCH_LOG") == "json";
}

void check_log_format() {
  const std::string format = nonempty_variable("JLAUNCH_LOG").value_or("text");
  if (format == "text" || format == "json") return;
  throw Error("usage", fmt::format("JLAUNCH_LOG is \"{}\"", format), "set it to json or text, or unset it");
}

void say(Severity severity, std::string_view message) {
  const std::string label = severity == Severity::kNote ? "" : fmt::format("{}: ", severity_name(severity));
  say_line(fmt::format("jlaunch: {}{}\n", label, printable(message)), severity, message);
}

void say_findings(const Findings& findings) {
  if (logs_json()) {
    for (const Finding& finding : findings) write_all(STDERR_FILENO, finding_as_log_line(finding));
  } else {
    write_all(STDERR_FILENO, findings_as_text(findings, wants_colour(STDERR_FILENO)));
  }
}

void say_refusal(const Findings& findings) {
  say_findings(findings);
  const Descriptor log(open("/dev/termination-log", O_WRONLY | O_TRUNC | O_NONBLOCK | O_CLOEXEC));
  if (log.get() >= 0) write_all(log.get(), termination_message(findings));
}

void say_as_java(std::string_view line) {
  say_line(fmt::format("{}\n", line), line.starts_with("Error") ? Severity::kError : Severity::kNote, line);
}

bool wants_colour(int descriptor) {
  return is_smart_terminal(descriptor) && !nonempty_variable("NO_COLOR");
}

Progress progress_bar() {
  if (!is_smart_terminal(STDERR_FILENO) || logs_json()) return {};
  return [bar = std::make_shared<ProgressBar>()](const char* step, std::size_t done, std::size_t total) {
    bar->show(step, done, total);
  };
}

}  // namespace jlaunch
