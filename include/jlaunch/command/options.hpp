// What JVM options mean to jlaunch: where they come from, which replace each other, and which bring in code.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jlaunch/base/text.hpp"

namespace jlaunch {

struct Option {
  std::string text;
  std::string source;  // "the command line", "JAVA_TOOL_OPTIONS", an options file's path
};

using Options = std::vector<Option>;

// The words of a variable such as JAVA_TOOL_OPTIONS: blanks separate, quotes group, nothing escapes. No value if a
// quote is left open.
std::optional<Words> variable_words(std::string_view text);

Words texts_of(const Options& options);
Options options_from(const Words& words, std::string_view source);

// With the contents of -XX:VMOptionsFile and -XX:Flags files in place of those options.
Options with_files_expanded(const Options& options);
// All that the VM will act on, weakest first: `given` between the two variables that it reads itself, files expanded.
Options effective_options(const Options& given);

// Two options with one key set the same flag, property, agent or choice of collector.
std::string option_key(std::string_view option);
// The value of the last -D for this property.
std::optional<std::string> property_value(const Options& options, std::string_view name);
// The release whose entries the JVM takes from multi-release jars.
int multi_release_version(const Options& options, int release);

// True only for options known not to run application code while the VM boots.
bool is_inert_during_boot(std::string_view option);

enum class CodeRole : std::uint8_t {
  kJavaAgent,
  kNativeAgent,
  kNamedAgent,  // -agentlib and -Xrun: a library's name, not a path
  kClassPath,
  kBootClassPath,
  kModulePath,
  kJarFolders,  // java.ext.dirs and the like
  kArchive,
  kRuntime,  // replaces a part of the JDK
};

// An option that brings in code: `prefix + join(paths, ":") + suffix`.
struct CodeOption {
  CodeRole role;
  std::string prefix;
  Words paths;
  std::string suffix;
};

std::optional<CodeOption> code_option(std::string_view option);
// The option with each path that supplies code replaced.
std::string map_code_paths(std::string_view option, const std::function<std::string(const std::string&)>& replace);

}  // namespace jlaunch
