// The changes between two locks. config/schemas/diff.schema.json describes the JSON.
#pragma once

#include <string>
#include <vector>

#include "jlaunch/lock/lock_diff.hpp"

namespace jlaunch {

std::string render_diff_text(const std::vector<LockChange>& changes);
std::string render_diff_json(const std::vector<LockChange>& changes);

}  // namespace jlaunch
