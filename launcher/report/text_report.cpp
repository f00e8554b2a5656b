#include "jlaunch/report/text_report.hpp"

namespace jlaunch {
namespace {

std::string painted_label(const Finding& finding, bool colour) {
  std::string label = fmt::format("{}[{}]", severity_name(finding.severity), printable(finding.kind));
  if (!colour) return label;
  if (finding.severity == Severity::kNote) return fmt::format("\033[1;36m{}\033[0m", label);
  return fmt::format("\033[1;{}m{}\033[0m", finding.severity == Severity::kError ? 31 : 33, label);
}

}  // namespace

std::string render_finding(const Finding& finding, const TextStyle& style) {
  constexpr std::size_t kFewDetails = 3;
  std::string text = fmt::format("{}: {}\n", painted_label(finding, style.colour), printable(headline(finding)));
  const auto line = [&](std::string_view label, const std::string& value) {
    if (!value.empty()) text += fmt::format("  {:<9} {}\n", label, printable(value));
  };
  line("used by", finding.used_by);
  const Words reached = style.step_per_line ? finding.reached : Words{join(finding.reached, " -> ")};
  for (std::size_t at = 0; at < reached.size(); ++at)
    line(at == 0 ? "reached" : "", (at == 0 ? "" : "-> ") + reached[at]);
  line("when", finding.when);
  line("cause", finding.cause);
  const std::size_t total = finding.details.size();
  const std::size_t shown = style.verbose || total <= kFewDetails + 1 ? total : kFewDetails;
  for (std::size_t at = 0; at < shown; ++at) line(at == 0 ? "also" : "", finding.details[at]);
  if (shown < total) line("", fmt::format("and {} more", total - shown));
  line("fix", finding.fix);
  return text;
}

}  // namespace jlaunch
