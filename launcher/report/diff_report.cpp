#include "jlaunch/report/diff_report.hpp"

#include <nlohmann/json.hpp>

namespace jlaunch {

std::string render_diff_text(const std::vector<LockChange>& changes) {
  std::string text;
  for (const LockChange& change : changes)
    text += fmt::format("{:<10} {}\n", change.kind, printable(describe_change(change)));
  return text + (changes.empty() ? "no changes" : counted(changes.size(), "change")) + "\n";
}

std::string render_diff_json(const std::vector<LockChange>& changes) {
  nlohmann::ordered_json list = nlohmann::ordered_json::array();
  for (const LockChange& change : changes) {
    list.push_back({{"kind", change.kind}, {"name", change.name}, {"old", change.before}, {"new", change.after}});
  }
  return nlohmann::ordered_json{{"changes", list}}.dump(2, ' ', true) + "\n";
}

}  // namespace jlaunch
