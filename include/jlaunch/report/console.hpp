// jlaunch's own messages. Everything goes through here, so that foreign text is always made harmless.
#pragma once

#include <string_view>

#include "jlaunch/base/finding.hpp"
#include "jlaunch/base/parallel.hpp"

namespace jlaunch {

// To standard output, as it is. Throws Error if it cannot be written.
void print_result(std::string_view text);
// To standard output, made printable, with a newline.
void print_line(std::string_view line);

// Whether JLAUNCH_LOG makes each message below one line of JSON.
bool logs_json();
// Throws Error if JLAUNCH_LOG names no format.
void check_log_format();

// To standard error: one line, starting with "jlaunch: ".
void say(Severity severity, std::string_view message);
void say_findings(const Findings& findings);
// The findings that stop a launch. They also go to /dev/termination-log, where Kubernetes has put one.
void say_refusal(const Findings& findings);
// A line that `java` itself would print to standard error.
void say_as_java(std::string_view line);

// True on a terminal, unless NO_COLOR is set.
bool wants_colour(int descriptor);
// A bar on standard error, which erases itself when a step is done. Empty unless that is a terminal.
Progress progress_bar();

}  // namespace jlaunch
