#include "jlaunch/base/parallel.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

namespace jlaunch {

TEST_CASE("each piece of work is done once") {
  std::vector<int> done(10'000);
  parallel_for(done.size(), [&](std::size_t at) { ++done[at]; });
  CHECK(std::ranges::count(done, 1) == 10'000);
}

TEST_CASE("of many failures the first in order is thrown, whichever thread met it") {
  const auto fail_from_fifty = [](std::size_t at) {
    if (at >= 50) throw std::runtime_error(std::to_string(at));
  };
  CHECK_THROWS_WITH(parallel_for(1000, fail_from_fifty), "50");
}

}  // namespace jlaunch
