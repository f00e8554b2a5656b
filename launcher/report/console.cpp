#include "jlaunch/report/console.hpp"

#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <memory>
#include <mutex>

#include "jlaunch/base/environment.hpp"
#include "jlaunch/base/error.hpp"
#include "jlaunch/base/files.hpp"
#include "jlaunch/report/text_report.hpp"

namespace jlaunch {
namespace {

bool is_smart_terminal(int descriptor) {
  return isatty(descriptor) != 0 && environment_variable("TERM") != "dumb";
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

void say(Severity severity, std::string_view message) {
  const std::string label = severity == Severity::kNote ? "" : fmt::format("{}: ", severity_name(severity));
  write_all(STDERR_FILENO, fmt::format("jlaunch: {}{}\n", label, printable(message)));
}

void say_findings(const Findings& findings) {
  std::string text;
  for (const Finding& finding : findings) {
    text += "jlaunch: " + render_finding(finding, {.colour = wants_colour(STDERR_FILENO)});
  }
  write_all(STDERR_FILENO, text);
}

void say_as_java(std::string_view line) {
  write_all(STDERR_FILENO, fmt::format("{}\n", line));
}

bool wants_colour(int descriptor) {
  return is_smart_terminal(descriptor) && !nonempty_variable("NO_COLOR");
}

Progress progress_bar() {
  if (!is_smart_terminal(STDERR_FILENO)) return {};
  return [bar = std::make_shared<ProgressBar>()](const char* step, std::size_t done, std::size_t total) {
    bar->show(step, done, total);
  };
}

}  // namespace jlaunch
