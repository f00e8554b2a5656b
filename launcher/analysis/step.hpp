// The units of the walk through a program.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "loader.hpp"

namespace jlaunch {

enum class Action : std::uint8_t {
  kLoad,
  kVerify,
  kInitialise,
  kCreate,    // an instance exists, so calls may come to it
  kReflect,   // a framework may make one, and call what is annotated
  kAdopt,     // one of the application's own that none of the others names
  kEnter,     // all of it may be called from outside
  kStart,     // the main class
  kCall,      // `method` runs
  kDispatch,  // `method` is called on some instance of `type`
  kList,      // the classes that `listing` names are made
};

constexpr std::uint32_t kNoVisit = UINT32_MAX;
// Stands for the method of a lambda that may implement several.
constexpr Signature kAnyMethod = 1;

struct Step {
  Action action{};
  Reach reach;
  std::uint32_t from = kNoVisit;  // the visit that led here
  Class* type = nullptr;
  Declared method;
  Signature lambda = 0;  // for kCreate on an interface: the method that the lambda implements
  const Listing* listing = nullptr;
};

struct Sighting {
  Fault fault;
  Reach reach;
  std::uint32_t visit = kNoVisit;
};

// Whether the walk has taken this step already. Listings are not marked.
bool is_taken(const Step& step);
void mark_taken(const Step& step);

// What comes of some visits.
struct Yield {
  std::vector<Step> steps;
  std::vector<Sighting> sightings;
  std::vector<std::string_view> absent_names;  // "a.b.C": strings that name no class here
  std::uint32_t visit = kNoVisit;              // the one in hand

  // Steps into the JDK's code, and those that are taken or too doubtful, are dropped.
  void add(Step step);
  void add(Action action, Class& type, const Reach& reach) { add({.action = action, .reach = reach, .type = &type}); }
  void call(const Declared& method, const Reach& reach) {
    add({.action = Action::kCall, .reach = reach, .type = method.owner, .method = method});
  }
  void sight(Fault fault, const Reach& reach) { sightings.push_back({std::move(fault), reach, visit}); }
};

}  // namespace jlaunch
