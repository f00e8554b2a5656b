#include "acceptances.hpp"

#include <algorithm>

#include "jlaunch/base/paths.hpp"
#include "jlaunch/inspect/link_check.hpp"
#include "jlaunch/lock/accept.hpp"

namespace jlaunch {
namespace {

constexpr std::string_view kStaleAcceptance = "stale-acceptance";

}  // namespace

std::vector<Acceptance> engine_acceptances(const Config& config) {
  std::vector<Acceptance> all = config.accept;
  std::erase_if(all, [](const Acceptance& each) { return each.kind == kLinkFailure; });
  return all;
}

void add_engine_findings(Report& report, const Findings& findings, const Config& config) {
  for (Finding finding : findings) {
    if (const auto reason = after_prefix(finding.when, "accepted: ")) {
      report.accepted.push_back({.finding = finding, .reason = std::string(*reason)});
      report.accepted.back().finding.when.clear();
    } else {
      if (finding.kind == kStaleAcceptance) finding.jars = {shown_path(config.path)};
      report.findings.push_back(std::move(finding));
    }
  }
}

void add_link_findings(Report& report, const Findings& findings, const Config& config) {
  Findings every_symptom;
  for (Finding finding : findings) {
    const Findings symptoms = symptoms_of(finding);
    append(every_symptom, symptoms);
    const auto is_accepted = [&](const Finding& symptom) { return acceptance_for(symptom, config.accept) != nullptr; };
    if (finding.severity == Severity::kNote || !std::ranges::all_of(symptoms, is_accepted)) {
      report.findings.push_back(std::move(finding));
    } else {
      finding.severity = Severity::kNote;
      report.accepted.push_back({.finding = finding, .reason = acceptance_for(finding, config.accept)->reason});
    }
  }
  for (const Acceptance& acceptance : config.accept) {
    const auto matches = [&](const Finding& symptom) { return accepts(acceptance, symptom); };
    if (acceptance.kind != kLinkFailure || std::ranges::any_of(every_symptom, matches)) continue;
    report.findings.push_back(
        {.severity = Severity::kWarning,
         .kind = std::string(kStaleAcceptance),
         .message = fmt::format("{} is accepted as failing to link, but links", acceptance.symbol),
         .symbol = acceptance.symbol,
         .jars = {shown_path(config.path)},
         .fix = "remove that acceptance"});
  }
}

Findings acceptable(const Report& report) {
  Findings findings = report.findings;
  std::erase_if(findings,
                [](const Finding& each) { return each.severity == Severity::kNote || each.kind == kStaleAcceptance; });
  return findings;
}

}  // namespace jlaunch
