// The lines of a class trace.
#pragma once

#include <string>
#include <string_view>

#include "jlaunch/base/files.hpp"

namespace jlaunch {

// Sources that are no file.
constexpr std::string_view kModuleSource = "module ";
constexpr std::string_view kBootSource = "boot class path";

struct TracedClass {
  std::string name;
  std::string source;
  std::string loader;
  Words hides;
};

// Empties an earlier trace. Any other file is refused: a forgotten name makes the flag take the next word, often a jar.
Descriptor create_trace_file(const std::string& path);
std::string trace_path_line(std::size_t entry, std::string_view source);
std::string trace_class_line(const TracedClass& traced);

}  // namespace jlaunch
