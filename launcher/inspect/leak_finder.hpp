// One report: collect, count, pick the suspects, walk the heap if there are any, and explain each.
#pragma once

#include <string>

#include "jlaunch/inspect/leaks.hpp"

namespace jlaunch {

// Without a collection first, loaders that nothing leads to are taken for garbage.
LeakReport find_leaks(JavaVM* vm, JNIEnv* env, const std::string& libraries, bool collect);

}  // namespace jlaunch
