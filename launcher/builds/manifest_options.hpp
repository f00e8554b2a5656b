#pragma once

#include "jlaunch/base/text.hpp"
#include "jlaunch/classpath/manifest.hpp"

namespace jlaunch {

// The options that do what a manifest asks of `java -jar`, for a jar that is started from a class path instead.
Words manifest_options(const Manifest& manifest, int release);

}  // namespace jlaunch
