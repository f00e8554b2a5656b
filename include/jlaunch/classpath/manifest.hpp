// META-INF/MANIFEST.MF, read by the JVM's rules.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace jlaunch {

class Manifest {
 public:
  // Never throws: a malformed manifest keeps what came before its fault.
  static Manifest parse(std::string_view text);

  // From the main section, or from the section with that `Name`. Attribute names ignore case.
  [[nodiscard]] std::optional<std::string> value(std::string_view attribute, std::string_view section = {}) const;
  // Why the JVM rejects it; empty if it does not.
  [[nodiscard]] const std::string& fault() const { return fault_; }

 private:
  using Attributes = std::map<std::string, std::string, std::less<>>;

  std::map<std::string, Attributes, std::less<>> sections_;
  std::string fault_;
};

}  // namespace jlaunch
