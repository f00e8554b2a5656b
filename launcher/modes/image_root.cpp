// --root: the command line is read again inside the image's tree, where its argument files are.
#include "jlaunch/base/error.hpp"
#include "jlaunch/base/files.hpp"
#include "jlaunch/base/paths.hpp"
#include "jlaunch/base/root.hpp"
#include "jlaunch/jvm/jdk.hpp"
#include "jlaunch/modes/modes.hpp"

namespace jlaunch {
namespace {

Flags flags_outside_argument_files(Words argv) {
  for (std::string& word : argv) {
    if (word.starts_with('@')) word = "-D";
  }
  return read_command_line(argv).flags;
}

// A file of the tree may also be named from outside it.
std::optional<std::string> as_in_image(const std::string& root, const std::string& path) {
  const auto inside = path_inside(root, join_path(real_path(parent_path(path)), file_name(path)));
  return inside ? std::optional("/" + *inside) : std::nullopt;
}

// With --release, a lock needs none; without it, the search that follows reports the failure.
std::optional<std::string> own_jdk_home(const Flags& flags) {
  try {
    return find_jdk(flags.value("--java-home"), "jlaunch").home;
  } catch (const Error&) {
    if (flags.has("--java-home")) throw;
    return std::nullopt;
  }
}

}  // namespace

CommandLine within_named_root(const Words& argv, CommandLine line) {
  if (line.flags.mode() != Mode::kLock) return line;
  const Flags flags = flags_outside_argument_files(argv);
  const std::string folder = flags.value("--root").value_or("");
  if (folder.empty() && line.flags.has("--root") && line.mistakes.empty()) {
    throw Error("usage", "--root cannot be in an argument file", "put it on the command line");
  }
  if (folder.empty()) return line;
  const std::string root = real_path(folder);

  Words kept;
  std::vector<std::pair<std::string, std::string>> overrides;
  if (const auto home = own_jdk_home(flags)) overrides.emplace_back("--java-home", kept.emplace_back(*home));
  if (const auto lock = flags.has("--lockfile") ? as_in_image(root, *flags.value("--lockfile")) : std::nullopt)
    overrides.emplace_back("--lockfile", *lock);
  if (const std::string config = flags.value("--config").value_or("jlaunch.toml"); file_exists(config)) {
    const auto inside = as_in_image(root, config);
    overrides.emplace_back("--config", inside ? *inside : kept.emplace_back(absolute_path(config)));
  }
  enter_root(folder, kept);
  line = read_command_line(argv);
  for (const auto& [flag, value] : overrides) line.flags.add(flag, value);
  return line;
}

}  // namespace jlaunch
