// One renderer for each format. All expect the findings worst first.
#pragma once

#include <string>

#include "jlaunch/report/report.hpp"

namespace jlaunch {

std::string report_as_text(const Report& report, const TextStyle& style);
std::string report_as_json(const Report& report);
std::string report_as_sarif(const Report& report, bool verbose);
std::string report_as_html(const Report& report);

// For JLAUNCH_LOG=json: one line, without the fields that are empty.
std::string finding_as_log_line(const Finding& finding);

}  // namespace jlaunch
