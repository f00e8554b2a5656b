// Every option through which code can enter the JVM.
#include <array>

#include "jlaunch/command/options.hpp"

namespace jlaunch {
namespace {

enum class PathShape : std::uint8_t {
  kList,          // a:b
  kOne,           // the whole value
  kBeforeEquals,  // path=options
  kBeforeColon,   // name:options
  kAfterEquals,   // module=a:b
};

struct CodeRoute {
  std::string_view prefix;
  CodeRole role;
  PathShape shape;
};

using enum CodeRole;

// The first match counts.
constexpr auto kCodeRoutes = std::to_array<CodeRoute>({
    {"-javaagent:", kJavaAgent, PathShape::kBeforeEquals},
    {"-agentlib:instrument=", kJavaAgent, PathShape::kBeforeEquals},
    {"-agentpath:", kNativeAgent, PathShape::kBeforeEquals},
    {"-agentlib:", kNamedAgent, PathShape::kBeforeEquals},
    {"-Xrun", kNamedAgent, PathShape::kBeforeColon},
    {"-Djava.class.path=", kClassPath, PathShape::kList},
    {"-Xbootclasspath/a:", kBootClassPath, PathShape::kList},
    {"-Xbootclasspath/p:", kBootClassPath, PathShape::kList},
    {"-Xbootclasspath:", kBootClassPath, PathShape::kList},
    {"-Dsun.boot.class.path=", kBootClassPath, PathShape::kList},
    {"-Djdk.boot.class.path.append=", kBootClassPath, PathShape::kList},
    {"-Djvmci.class.path.append=", kBootClassPath, PathShape::kList},
    {"--patch-module=", kBootClassPath, PathShape::kAfterEquals},
    {"--module-path=", kModulePath, PathShape::kList},
    {"--upgrade-module-path=", kModulePath, PathShape::kList},
    {"-Djava.ext.dirs=", kJarFolders, PathShape::kList},
    {"-Djava.endorsed.dirs=", kJarFolders, PathShape::kList},
    {"-XX:SharedArchiveFile=", kArchive, PathShape::kList},
    {"-XX:AOTCache=", kArchive, PathShape::kOne},
    {"-XX:AOTLibrary=", kArchive, PathShape::kList},
    {"-XX:CRaCRestoreFrom=", kArchive, PathShape::kOne},
    {"-Djava.home=", kRuntime, PathShape::kOne},
    {"-Dsun.boot.library.path=", kRuntime, PathShape::kList},
    {"-XX:JVMCILibPath=", kRuntime, PathShape::kList},
    {"-XXaltjvm=", kRuntime, PathShape::kOne},
    // Left unexpanded only where the file cannot be read ahead of the VM.
    {"-XX:VMOptionsFile=", kRuntime, PathShape::kOne},
    {"-XX:Flags=", kRuntime, PathShape::kOne},
});

// The JVM reads -Dname as -Dname=, and -XX:Name:=value as -XX:Name=value.
std::string usual_spelling(std::string_view written) {
  std::string option(written);
  const std::size_t equals = option.find('=');
  if (equals == std::string::npos) return option.starts_with("-D") ? option + "=" : option;
  if (option.starts_with("-XX:") && option[equals - 1] == ':') option.erase(equals - 1, 1);
  return option;
}

}  // namespace

std::optional<CodeOption> code_option(std::string_view option) {
  const std::string spelling = usual_spelling(option);
  option = spelling;
  for (const CodeRoute& route : kCodeRoutes) {
    if (!option.starts_with(route.prefix)) continue;
    std::size_t start = route.prefix.size();
    std::size_t end = std::string_view::npos;
    if (route.shape == PathShape::kAfterEquals) start = std::min(option.find('=', start), option.size() - 1) + 1;
    if (route.shape == PathShape::kBeforeEquals) end = option.find('=', start);
    if (route.shape == PathShape::kBeforeColon) end = option.find(':', start);
    end = std::min(end, option.size());
    const std::string value(option.substr(start, end - start));
    const bool is_list = route.shape == PathShape::kList || route.shape == PathShape::kAfterEquals;
    return CodeOption{.role = route.role,
                      .prefix = std::string(option.substr(0, start)),
                      .paths = is_list ? split(value, ':') : Words{value},
                      .suffix = std::string(option.substr(end))};
  }
  return std::nullopt;
}

std::string map_code_paths(std::string_view option, const std::function<std::string(const std::string&)>& replace) {
  auto code = code_option(option);
  if (!code || code->role == kNamedAgent) return std::string(option);
  for (std::string& path : code->paths) {
    if (!path.empty()) path = replace(path);
  }
  return code->prefix + join(code->paths, ":") + code->suffix;
}

}  // namespace jlaunch
