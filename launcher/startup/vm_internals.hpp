// Variables inside the loaded libjvm, found through the tables that it exports for debuggers.
// Each lookup gives null where this JVM has no such thing.
#pragma once

#include <cstdint>
#include <string_view>

namespace jlaunch {

// The flag must be of type `intx`, which the tables do not tell.
std::intptr_t* vm_flag(std::string_view name, int release);

// The JVM's performance counters, in the layout that jstat reads.
class VmCounters {
 public:
  VmCounters();

  [[nodiscard]] bool exist() const { return initialized_ != nullptr && start_ != nullptr; }
  // Null too until the booting VM has made the counter.
  [[nodiscard]] const volatile std::int64_t* find(std::string_view name) const;

 private:
  const volatile int* initialized_;
  const char* const volatile* start_;
};

}  // namespace jlaunch
