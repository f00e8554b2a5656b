#include "jlaunch/report/report.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "jlaunch/base/error.hpp"

namespace jlaunch {
namespace {

Findings many_findings(Severity severity, const std::string& kind, int count) {
  Findings findings;
  for (int at = 0; at < count; ++at) {
    findings.push_back(
        {.severity = severity, .kind = kind, .symbol = fmt::format("s{}", at), .cause = "c", .fix = "f"});
  }
  return findings;
}

Report small_report() {
  return {.mode = "check",
          .subject = "Main",
          .findings = {{.severity = Severity::kNote, .kind = "n", .message = "optional"},
                       {.severity = Severity::kWarning, .kind = "w", .message = "order decides"},
                       {.kind = "e", .throws = "NoSuchFieldError", .symbol = "a.B.c", .fix = "mend it"}},
          .accepted = {{.finding = {.kind = "a", .message = "old"}, .reason = "harmless"}}};
}

TEST_CASE("text has the worst first, and counts the notes") {
  CHECK(render_report(small_report(), Format::kText) ==
        "error[e]: NoSuchFieldError: a.B.c\n  fix       mend it\n\n"
        "warning[w]: order decides\n\n"
        "1 error, 1 warning, 1 note, 1 accepted: Main\n--verbose shows everything\n");
  CHECK(render_report(small_report(), Format::kText, {.verbose = true})
            .ends_with("note[n]: optional\n\nnote[a]: old (accepted: harmless)\n\n"
                       "1 error, 1 warning, 1 note, 1 accepted: Main\n"));
  CHECK(render_report({}, Format::kText) == "0 errors, 0 warnings, 0 notes\n");
}

TEST_CASE("many warnings fit one screen, and a rare kind still shows") {
  Report report{.findings = many_findings(Severity::kWarning, "common", 500)};
  append(report.findings, many_findings(Severity::kWarning, "rare", 1));
  const std::string text = render_report(report, Format::kText);
  CHECK(std::ranges::count(text, '\n') == 23);
  CHECK(contains(text, "warning[common]: s17\nwarning[common]: and 482 more\nwarning[rare]: s0\n"));
}

TEST_CASE("every error is named") {
  const std::string text = render_report({.findings = many_findings(Severity::kError, "e", 50)}, Format::kText);
  for (int at = 0; at < 50; ++at) CHECK(contains(text, fmt::format("error[e]: s{}\n", at)));
}

TEST_CASE("a section is an aligned tree in text, and keeps its types in JSON") {
  const Report report{.sections = {{.id = "loaders",
                                    .title = "Loaders",
                                    .columns = {"name", "class count"},
                                    .rows = {{.cells = {"app", 12}}, {.cells = {"é\n", Cell()}, .depth = 1}, {}},
                                    .brief_rows = 2}}};
  CHECK(render_report(report, Format::kText)
            .starts_with("Loaders\n  name     class count\n  app               12\n    é\\x0a\n  and 1 more\n\n"));
  const std::string json = render_report(report, Format::kJson);
  CHECK(contains(json, R"("class_count": 12)"));
  CHECK(contains(json, R"("class_count": null)"));
}

TEST_CASE("an unknown format is refused") {
  CHECK(parse_format(std::nullopt) == Format::kText);
  CHECK(parse_format("SARIF") == Format::kSarif);
  CHECK_THROWS_AS(parse_format("xml"), Error);
}

}  // namespace
}  // namespace jlaunch
