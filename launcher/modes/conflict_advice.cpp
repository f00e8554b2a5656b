#include "conflict_advice.hpp"

#include <algorithm>
#include <span>

#include "jlaunch/base/paths.hpp"

namespace jlaunch {
namespace {

// Spells an order as a class path, naming jars ahead of their wildcard: each that overtook another, or, with
// `exactly`, all up to the last that did.
std::string spell_order(const SearchPath& given, const std::vector<std::size_t>& order, bool exactly) {
  Words elements;
  for (std::span<const std::size_t> rest = order; !rest.empty();) {
    const std::string& wildcard = given.elements[rest[0]].wildcard;
    const auto run = rest.first(static_cast<std::size_t>(
        std::ranges::find_if(rest, [&](std::size_t at) { return given.elements[at].wildcard != wildcard; }) -
        rest.begin()));
    for (std::size_t at = 0; at < run.size(); ++at) {
      const auto remaining = run.subspan(at);
      const bool named = exactly ? !std::ranges::is_sorted(remaining) : run[at] != std::ranges::min(remaining);
      if (named || wildcard.empty()) elements.push_back(given.elements[run[at]].path);
    }
    if (!wildcard.empty()) elements.push_back(wildcard);
    rest = rest.subspan(run.size());
  }
  return join(elements, ":");
}

std::string working_class_path(const Application& application, const std::vector<std::size_t>& order) {
  const ClassPath& class_path = application.class_path;
  std::string brief = spell_order(class_path.given, order, false);
  std::string exact = spell_order(class_path.given, order, true);
  if (brief == exact) return exact;
  Application trial = application;
  trial.class_path = open_class_path(expand_class_path(brief), class_path.release);
  const auto broken_in = [](const Application& judged) {
    return judge_conflicts(judged, Unsettled::kEverything).broken_links.size();
  };
  const std::size_t broken_by_brief = broken_in(trial);
  trial.class_path = reordered(class_path, order);
  return broken_by_brief <= broken_in(trial) ? brief : exact;
}

}  // namespace

std::string overlap_summary(const ClassPath& class_path, const std::vector<Overlap>& overlaps) {
  if (overlaps.empty()) return {};
  const Overlap& largest = *std::ranges::max_element(overlaps, {}, &Overlap::classes);
  const auto name = [&](std::size_t entry) { return shown_path(class_path.source(entry).path()); };
  const std::string others =
      overlaps.size() > 1 ? fmt::format(" (and {} of jars)", counted(overlaps.size() - 1, "more pair")) : "";
  return fmt::format("{} hides {} in {}{}; `jlaunch --check` lists conflicts, and `jlaunch --lock` settles them",
                     name(largest.winner), counted(largest.classes, "differing class"), name(largest.loser), others);
}

Findings advised_broken_links(const Application& application, const ConflictVerdict& verdict) {
  Findings findings = verdict.broken_links;
  if (!findings.empty() && verdict.working_order) {
    const std::string text = working_class_path(application, *verdict.working_order);
    findings.back().fix += ". This order works: -cp " + shell_words({text});
  }
  return findings;
}

}  // namespace jlaunch
