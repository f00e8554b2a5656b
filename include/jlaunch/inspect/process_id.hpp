// File names that differ for each process.
#pragma once

#include <string>
#include <string_view>

namespace jlaunch {

// The file name with the process id in place of each `%p`.
std::string with_process_id(std::string_view name);

}  // namespace jlaunch
