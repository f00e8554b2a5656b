// Acceptances around the engine, which applies them to its own findings.
#pragma once

#include <vector>

#include "jlaunch/lock/config.hpp"
#include "jlaunch/report/report.hpp"

namespace jlaunch {

// All but those of --link, which the engine would call stale.
std::vector<Acceptance> engine_acceptances(const Config& config);
// These sort findings into the report's two lists.
void add_engine_findings(Report& report, const Findings& findings, const Config& config);
void add_link_findings(Report& report, const Findings& findings, const Config& config);

// The report's errors and warnings, but for stale acceptances.
Findings acceptable(const Report& report);

}  // namespace jlaunch
