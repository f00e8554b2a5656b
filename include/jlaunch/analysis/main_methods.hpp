// The classes that `java` could start.
#pragma once

#include "jlaunch/classpath/source.hpp"

namespace jlaunch {

// With dots, sorted. A damaged class is passed over.
Words main_classes_in(const Source& source);

}  // namespace jlaunch
