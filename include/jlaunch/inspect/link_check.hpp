// --check --link: the real JVM loads and verifies each reachable class, and initialises none.
//
// It runs in a child process, with no option that names code. The application is not on that JVM's own class path but
// in a loader apart, since the JDK would otherwise find and run the application's service providers by itself.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "jlaunch/analysis/check.hpp"

namespace jlaunch {

constexpr std::string_view kLinkFailure = "link-failure";

struct LinkFailure {
  std::size_t reachable = 0;  // index into CheckResult::reachable
  std::string throws;         // "NoClassDefFoundError"
  std::string message;
};

// Throws Error if the JVM does not see the job through. No other thread may be running.
std::vector<LinkFailure> link_in_jvm(const Application& application, const CheckResult& checked,
                                     const Progress& progress);

// One finding for each cause, less those that `checked` has already.
Findings link_findings(const std::vector<LinkFailure>& failures, const CheckResult& checked);

}  // namespace jlaunch
