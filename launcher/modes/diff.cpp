#include "jlaunch/base/error.hpp"
#include "jlaunch/modes/modes.hpp"
#include "jlaunch/report/console.hpp"
#include "jlaunch/report/diff_report.hpp"

namespace jlaunch {

int run_diff(const CommandLine& line) {
  const Words paths = line.flags.values("--diff");
  if (paths.size() != 2 || !line.java_words.empty() || !line.arguments.empty()) {
    throw Error("usage", "--diff takes two locks, and no other words", "write `jlaunch --diff OLD NEW`");
  }
  const std::string format = line.flags.value("--format").value_or("text");
  if (format != "text" && format != "json") {
    throw Error("usage", fmt::format("--diff has no format {}", format), "choose text or json");
  }
  // Either may be a pipe, as from `git show`.
  const Lock before = parse_lock(read_stream(paths[0]), paths[0]);
  const std::vector<LockChange> changes = diff_locks(before, parse_lock(read_stream(paths[1]), paths[1]));
  print_result(format == "json" ? render_diff_json(changes) : render_diff_text(changes));
  return changes.empty() ? kExitFine : kExitFound;
}

}  // namespace jlaunch
