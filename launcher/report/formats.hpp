// One renderer for each format. All expect the findings worst first.
#pragma once

#include <string>

#include "jlaunch/report/report.hpp"

namespace jlaunch {

std::string report_as_text(const Report& report, const TextStyle& style);
std::string report_as_json(const Report& report);
std::string report_as_sarif(const Report& report, bool verbose);
std::string report_as_html(const Report& report);

}  // namespace jlaunch
