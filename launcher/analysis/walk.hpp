// Follows a program from its roots, method by method, surest paths first, so that each step is taken once, on its best.
//
// Virtual calls go to the classes that are seen to be made (rapid type analysis). The walk goes in waves: one thread
// takes the steps, all explore them, and what they yield is merged in a fixed order. So no result depends on timing.
#pragma once

#include <deque>
#include <set>
#include <string>
#include <unordered_set>
#include <vector>

#include "jlaunch/base/parallel.hpp"
#include "own_code.hpp"
#include "step.hpp"

namespace jlaunch {

class Explorer;

struct WalkScope {
  bool guarded = true;  // also where every error is caught, which can give only notes
  bool verify = true;
  std::uint8_t most_doubt = doubts::kMostForMismatch;
};

class Walk {
 public:
  Walk(Loader& loader, const OwnCode& own, const std::vector<Step>& roots, WalkScope scope, const Progress& progress);

  [[nodiscard]] const std::deque<Step>& visits() const { return visits_; }
  [[nodiscard]] const std::vector<Sighting>& sightings() const { return sightings_; }
  [[nodiscard]] bool has_read(const Listing& listing) const { return listings_.contains(&listing); }
  // The absent classes that reached code names in strings, as probes do. With dots.
  [[nodiscard]] const std::unordered_set<std::string_view>& absent_names() const { return absent_names_; }

 private:
  void queue(const Step& step);
  void take(const Step& step);
  void explore_from(std::size_t first);
  void explore(std::uint32_t visit, Explorer& explorer, Yield& yield) const;

  Loader& loader_;
  const OwnCode& own_;
  WalkScope scope_;
  std::vector<std::vector<Step>> queues_;  // by how sure they are
  std::deque<Step> visits_;
  std::vector<Sighting> sightings_;
  std::set<const Listing*> listings_;
  std::unordered_set<std::string_view> absent_names_;
};

}  // namespace jlaunch
