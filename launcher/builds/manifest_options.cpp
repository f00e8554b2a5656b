#include "manifest_options.hpp"

namespace jlaunch {

Words manifest_options(const Manifest& manifest, int release) {
  constexpr int kFirstWithModules = 9;
  constexpr int kFirstWithNativeAccess = 22;
  Words options;
  if (release < kFirstWithModules) return options;
  for (const char* attribute : {"Add-Exports", "Add-Opens"}) {
    for (const std::string& package : split_any(manifest.value(attribute).value_or(""))) {
      options.push_back(fmt::format("--{}={}=ALL-UNNAMED", to_lower(attribute), package));
    }
  }
  if (release >= kFirstWithNativeAccess && manifest.value("Enable-Native-Access")) {
    options.emplace_back("--enable-native-access=ALL-UNNAMED");
  }
  return options;
}

}  // namespace jlaunch
