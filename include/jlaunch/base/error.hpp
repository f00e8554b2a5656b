// The two ways in which a mode ends early. `main` turns them into a message and an exit status.
#pragma once

#include <stdexcept>
#include <string>

#include "jlaunch/base/finding.hpp"

namespace jlaunch {

// jlaunch cannot go on: a launch exits 78, any other mode 2.
class Error : public std::runtime_error {
 public:
  // `message` names the file and the cause; `fix` is the cure.
  Error(std::string kind, const std::string& message, std::string fix = {});
  explicit Error(Findings findings);

  [[nodiscard]] const Findings& findings() const { return findings_; }

 private:
  Findings findings_;
};

// A mistake that `java` reports too, in `java`'s words: a launch exits 1.
class JavaError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// What to tell the user of any exception.
Findings findings_of(const std::exception& exception);

// "cannot <action> <path>: <errno's text>", with the cure that usually goes with that errno.
Error file_error(std::string_view action, std::string_view path, int error_number);

}  // namespace jlaunch
