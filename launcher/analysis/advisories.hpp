// What links, yet lets the order of the jars decide how the application behaves.
#pragma once

#include <vector>

#include "jlaunch/analysis/check.hpp"
#include "walk.hpp"

namespace jlaunch {

struct Advisories {
  std::vector<Hiding> hidden;
  Findings findings;
};

// Differing copies, two versions of one artifact, embedded libraries, and hidden configuration.
Advisories advise_on_copies(const Catalog& catalog);
// Several logging back ends, bridges that form a loop, classes that the JDK hides, and providers that are absent.
Findings advise_on_contents(const Catalog& catalog, const Walk& walk);

// A warning about some entries.
Finding advisory(const Catalog& catalog, std::string kind, const std::vector<std::size_t>& entries);

}  // namespace jlaunch
