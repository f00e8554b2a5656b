#include "jlaunch/lock/accept.hpp"

#include <doctest/doctest.h>

namespace jlaunch {
namespace {

constexpr std::string_view kNewTable = "[[accept]]\nkind = \"k\"\nsymbol = \"s\"\nreason = \"r\"\n";
constexpr std::string_view kNewItem = "  { kind = \"k\", symbol = \"s\", reason = \"r\" },\n";
constexpr std::string_view kOldItem = "{ kind = 'é', symbol = '[#]', reason = \"\\\"}]\" }";

// Written with OLD, TABLE and ITEM for the texts above. It must hold as Windows saves the file, too.
void check_edit(std::string_view before, std::string_view after) {
  for (const std::string start : {"", "\xEF\xBB\xBF"}) {
    for (const std::string_view line_end : {"\n", "\r\n"}) {
      if (line_end != "\n" && !contains(before, "\n")) continue;
      const auto spelled = [&](std::string_view text) {
        const std::string whole =
            replace_all(replace_all(replace_all(text, "OLD", kOldItem), "TABLE", kNewTable), "ITEM", kNewItem);
        return start + replace_all(whole, "\n", line_end);
      };
      CHECK(with_acceptances(spelled(before), {{.kind = "k", .symbol = "s", .reason = "r"}}) == spelled(after));
    }
  }
}

TEST_CASE("acceptances become tables at the end") {
  check_edit("", "TABLE");
  check_edit("main = 'M' # ours\n", "main = 'M' # ours\n\nTABLE");
  check_edit("# accept = [", "# accept = [\n\nTABLE");
  check_edit("[[accept]]\nkind = 'a'\n[[allow_agents]]\npath = 'b'\n",
             "[[accept]]\nkind = 'a'\n[[allow_agents]]\npath = 'b'\n\nTABLE");
}

TEST_CASE("acceptances join an inline list") {
  check_edit("accept = []", "accept = [\nITEM]");
  check_edit("accept = [OLD]", "accept = [OLD,\nITEM]");
  check_edit("\"accept\"\t= [ OLD , ] # ]\nmain = 'M'\n", "\"accept\"\t= [ OLD , \nITEM] # ]\nmain = 'M'\n");
  check_edit("accept = [ # none ]\n]\n", "accept = [ # none ]\nITEM]\n");
  check_edit("# é\naccept = [\n  OLD, OLD\n]\n", "# é\naccept = [\n  OLD, OLD,\nITEM]\n");
  check_edit("accept = [\n  OLD # why, ]\n  # last\n ]\n", "accept = [\n  OLD, # why, ]\n  # last\nITEM ]\n");
  check_edit("accept = [\n  OLD # why\n  ,\n]\n", "accept = [\n  OLD # why\n  ,\nITEM]\n");
}

TEST_CASE("an acceptance is text that TOML can hold, and matches its finding") {
  for (const auto& [symbol, pattern] : std::vector<std::pair<std::string, std::string>>{
           {"a.B.c(int[])", "a.B.c(int[])"}, {"é.jar", "é.jar"}, {"a\xFF\xFE.jar", "a*.jar"}, {" a ", "*a*"}}) {
    const Finding finding{.kind = "k", .symbol = symbol, .cause = symbol};
    const Acceptance acceptance = acceptance_of(finding);
    CHECK(acceptance.symbol == pattern);
    CHECK(is_utf8(acceptance.reason));
    CHECK(accepts(acceptance, finding));
  }
}

}  // namespace
}  // namespace jlaunch
