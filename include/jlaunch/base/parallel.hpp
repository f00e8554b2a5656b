// Worker threads. They end with each call, so none is left in the application's process.
#pragma once

#include <cstddef>
#include <functional>

namespace jlaunch {

// The CPUs that this process may use: its affinity, lowered by a cgroup's quota.
std::size_t cpu_limit();

// Runs `work(0)` to `work(count - 1)`, handed out in that order, on the calling thread and as many more as the CPU
// limit allows and the system gives. If any throws, the exception of the lowest index is thrown.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

// A booting JVM waits for each thread that it starts, and one that is queued behind our work would wait out a time
// slice. So every read gives way meanwhile.
void set_vm_booting(bool booting);
void give_way_to_boot();

// Reports how far a long step has come. It may be called from any thread, and may be empty.
using Progress = std::function<void(const char* step, std::size_t done, std::size_t total)>;

}  // namespace jlaunch
