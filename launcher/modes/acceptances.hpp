// Acceptances around the engine, which applies them to its own findings.
#pragma once

#include <vector>

#include "jlaunch/lock/config.hpp"
#include "jlaunch/report/report.hpp"

namespace jlaunch {

struct Acceptances {
  Config config;
  std::vector<Acceptance> locked;  // these hold too, since a deployment has the lock but no jlaunch.toml

  [[nodiscard]] std::vector<Acceptance> for_engine() const;
  // Sorts findings into the report's lists. Only what jlaunch.toml holds is called stale.
  void add_engine_findings(Report& report, const Findings& findings) const;
  void add_link_findings(Report& report, const Findings& findings) const;
};

// The report's errors and warnings, but for stale acceptances.
Findings acceptable(const Report& report);

}  // namespace jlaunch
