#include "leak_report.hpp"

#include <algorithm>
#include <ranges>

#include "dead_loaders.hpp"

namespace jlaunch {
namespace {

class LoaderSummary {
 public:
  LoaderSummary(const Census& census, const DeadLoaders& dead, const MetaspaceUse& metaspace)
      : census_(census), dead_(dead), metaspace_(metaspace), children_(census.loaders.size()) {
    for (LoaderId id = 1; id < census.loaders.size(); ++id) children_[census.loaders[id].parent].push_back(id);
  }

  // The loaders as one row, under the first one's name.
  [[nodiscard]] LoaderRow row_of(const std::vector<LoaderId>& loaders, std::size_t depth = 0) const {
    LoaderRow row{depth, census_.loaders[loaders.front()].title(), state_of(loaders.front()), std::ssize(loaders)};
    for (const LoaderId id : loaders) {
      row.classes += std::ssize(census_.loaders[id].classes);
      if (metaspace_.contains(id)) row.metaspace_bytes = row.metaspace_bytes.value_or(0) + metaspace_.at(id);
    }
    return row;
  }

  void add_subtree(const std::vector<LoaderId>& alike, std::size_t depth, std::vector<LoaderRow>& rows) const {
    rows.push_back(row_of(alike, depth));
    std::vector<std::vector<LoaderId>> groups;
    std::map<std::pair<std::string, std::string>, std::size_t> group_of;
    for (const LoaderId parent : alike) {
      for (const LoaderId child : children_[parent]) {
        const auto [group, added] =
            group_of.try_emplace({census_.loaders[child].title(), state_of(child)}, groups.size());
        if (added) groups.emplace_back();
        groups[group->second].push_back(child);
      }
    }
    for (const std::vector<LoaderId>& group : groups) add_subtree(group, depth + 1, rows);
  }

 private:
  [[nodiscard]] std::string state_of(LoaderId id) const { return dead_.contains(id) ? dead_.at(id).state : "live"; }

  const Census& census_;
  const DeadLoaders& dead_;
  const MetaspaceUse& metaspace_;
  std::vector<std::vector<LoaderId>> children_;
};

std::string weight_of(const LoaderRow& row) {
  const std::string classes = counted(row.classes, "class");
  return row.metaspace_bytes ? fmt::format("{} and {} KB of Metaspace", classes, *row.metaspace_bytes / 1024) : classes;
}

std::string subject_of(const LoaderRow& sum) {
  return fmt::format("{} with {} {}", counted(sum.loaders, "class loader"), weight_of(sum),
                     sum.loaders == 1 ? "is" : "are");
}

// One line for the loaders that have a name, a state and a thread in common.
Words loaders_by_name(const Census& census, const DeadLoaders& dead, const std::vector<LoaderId>& loaders) {
  std::map<std::string, std::size_t> counts;
  for (const LoaderId id : loaders) {
    const auto& [state, hold] = dead.at(id);
    const std::string thread = hold && hold->anchor.empty() && !hold->thread.empty() ? ", from " + hold->thread : "";
    ++counts[fmt::format("{}, {}{}", census.loaders[id].title(), state, thread)];
  }
  Words lines;
  for (const auto& [line, count] : counts) lines.push_back(fmt::format("{}: {}", counted(count, "loader"), line));
  return lines;
}

Finding unexplained_finding(const LoaderRow& sum) {
  return {.severity = Severity::kNote,
          .kind = "leak-unexplained",
          .message = subject_of(sum) + " still loaded, though no path to them shows",
          .cause = "the JVM holds them in a way that JVMTI does not report, or its collector has not unloaded them yet",
          .fix = "ask for another report later; if their number grows, take a heap dump"};
}

Finding held_finding(const Census& census, const Hold& hold, const LoaderRow& sum) {
  const bool soft = hold.grip == Grip::kSoft;
  Finding finding{.severity = hold.grip == Grip::kStrong ? Severity::kError : Severity::kWarning,
                  .kind = fmt::format("{}-{}", soft ? "soft" : "leak", hold.rule->kind),
                  .message = fmt::format("{} {} by {}", subject_of(sum), soft ? "softly held" : "held", hold.holder),
                  .symbol = hold.holder,
                  .reached = hold.steps,
                  .cause = hold.rule->cause,
                  .fix = hold.rule->fix};
  if (soft) finding.when = "until memory runs short: the JVM clears soft references before it fails";
  if (hold.entry != 0 && !contains(finding.fix, "server's class path") && is_from_library(census, hold.entry)) {
    finding.fix += fmt::format("; or move the library with {} to the server's class path, so that it is loaded once",
                               census.classes[hold.entry].name);
  }
  return finding;
}

}  // namespace

std::vector<LoaderRow> loader_tree(const Census& census, const DeadLoaders& dead, const MetaspaceUse& metaspace) {
  std::vector<LoaderRow> rows;
  LoaderSummary(census, dead, metaspace).add_subtree({kBootstrap}, 0, rows);
  return rows;
}

Findings leak_findings(const Census& census, const DeadLoaders& dead, const MetaspaceUse& metaspace) {
  std::map<std::string, std::vector<LoaderId>> ways;
  for (const auto& [id, loader] : dead) {
    // What only waits for a finalizer is on its way out.
    if (!loader.hold || loader.hold->grip != Grip::kFinalizer)
      ways[loader.hold ? loader.hold->way() : ""].push_back(id);
  }
  const LoaderSummary summary(census, dead, metaspace);
  std::multimap<std::int64_t, Finding, std::greater<>> by_classes;
  for (const std::vector<LoaderId>& loaders : std::views::values(ways)) {
    const LoaderRow sum = summary.row_of(loaders);
    const std::optional<Hold>& hold = dead.at(loaders.front()).hold;
    Finding finding = hold ? held_finding(census, *hold, sum) : unexplained_finding(sum);
    finding.details = loaders_by_name(census, dead, loaders);
    by_classes.emplace(sum.classes, std::move(finding));
  }
  Findings findings;
  for (Finding& finding : std::views::values(by_classes)) findings.push_back(std::move(finding));
  return findings;
}

}  // namespace jlaunch
