// Findings as text for people.
#pragma once

#include <string>

#include "jlaunch/base/finding.hpp"

namespace jlaunch {

struct TextStyle {
  bool colour = false;
  bool verbose = false;        // every detail, not the first few
  bool step_per_line = false;  // for chains too long for one line
};

// A headline and its labelled lines, ending in a newline.
std::string render_finding(const Finding& finding, const TextStyle& style);

}  // namespace jlaunch
