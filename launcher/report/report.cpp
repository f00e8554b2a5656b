#include "jlaunch/report/report.hpp"

#include <algorithm>

#include "formats.hpp"
#include "jlaunch/base/error.hpp"

namespace jlaunch {

Format parse_format(const std::optional<std::string>& name) {
  const std::string wanted = to_lower(name.value_or("text"));
  if (wanted == "text") return Format::kText;
  if (wanted == "json") return Format::kJson;
  if (wanted == "sarif") return Format::kSarif;
  if (wanted == "html") return Format::kHtml;
  throw Error("usage", fmt::format("there is no format '{}'", *name), "give --format text, json, sarif or html");
}

std::string render_report(const Report& report, Format format, const TextStyle& style) {
  Report sorted = report;
  std::ranges::stable_sort(sorted.findings, {}, &Finding::severity);
  if (format == Format::kJson) return report_as_json(sorted);
  if (format == Format::kSarif) return report_as_sarif(sorted, style.verbose);
  if (format == Format::kHtml) return report_as_html(sorted);
  return report_as_text(sorted, style);
}

}  // namespace jlaunch
