// Finds the member that a reference names (JVMS 5.4.3), checks its use (5.4.4), and selects what a call runs (5.4.6).
#pragma once

#include <optional>

#include "code.hpp"
#include "loader.hpp"

namespace jlaunch {

// `owner` must be usable. The result is empty if there is no such member.
Declared resolve(Class& owner, const Reference& reference);
Declared resolve_method(Class& owner, Signature signature);

// What `op` in `user` would throw, given what `resolve` found.
std::optional<Fault> use_fault(const Loader& loader, Class& user, Op op, Class& owner, const Reference& reference,
                               const Declared& target);

struct Selection {
  Declared method;
  std::optional<Fault> fault;
};

// What runs when `called` is invoked on an instance of `receiver`.
Selection select_method(const Loader& loader, Class& receiver, const Declared& called);

}  // namespace jlaunch
