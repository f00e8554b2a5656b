#include "jlaunch/classpath/manifest.hpp"

#include <algorithm>
#include <vector>

#include "jlaunch/base/text.hpp"

namespace jlaunch {
namespace {

struct ManifestLine {
  std::string text;
  std::size_t number;
  bool too_long;
};

// With continuation lines joined. The JVM ignores a header whose last line has no line end.
std::vector<ManifestLine> logical_lines(std::string_view text) {
  constexpr std::size_t kLongestLine = 511;
  std::vector<ManifestLine> lines;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const auto end = static_cast<std::size_t>(
        std::ranges::find_if(text, [](char letter) { return letter == '\r' || letter == '\n'; }) - text.begin());
    const bool continues = text.starts_with(' ') && !lines.empty() && !lines.back().text.empty();
    if (end == text.size() && end <= kLongestLine) {
      if (continues) lines.pop_back();
      break;
    }
    if (continues) {
      lines.back().text += text.substr(1, end - 1);
    } else {
      lines.push_back({.text = std::string(text.substr(0, end)), .number = number, .too_long = false});
    }
    if (end > kLongestLine) {
      lines.back().too_long = true;
      break;
    }
    text.remove_prefix(end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
  }
  return lines;
}

bool is_attribute_name(std::string_view name) {
  constexpr std::size_t kLongestName = 70;
  return !name.empty() && name.size() <= kLongestName &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == std::string_view::npos;
}

}  // namespace

Manifest Manifest::parse(std::string_view text) {
  Manifest manifest;
  Attributes* section = &manifest.sections_[""];
  for (const ManifestLine& line : logical_lines(text)) {
    if (line.text.empty()) {
      section = nullptr;
      continue;
    }
    const std::size_t colon = line.text.find(": ");
    const std::string name = to_lower(std::string_view(line.text).substr(0, colon));
    if (line.too_long) {
      manifest.fault_ = fmt::format("line {} is too long", line.number);
    } else if (colon == std::string::npos || !is_attribute_name(name)) {
      manifest.fault_ = without_byte_order_mark(name) != name
                            ? "it starts with a byte-order mark"
                            : fmt::format("line {} is not of the form 'Name: value'", line.number);
    } else if (section != nullptr) {
      (*section)[name] = line.text.substr(colon + 2);
    } else if (name == "name") {
      // The slash keeps a section with an empty name apart from the main one.
      section = &manifest.sections_["/" + line.text.substr(colon + 2)];
    } else {
      manifest.fault_ = fmt::format("line {} starts a section without 'Name:'", line.number);
    }
    if (!manifest.fault_.empty()) break;
  }
  return manifest;
}

std::optional<std::string> Manifest::value(std::string_view attribute, std::string_view section) const {
  const auto attributes = sections_.find(section.empty() ? "" : std::string("/").append(section));
  if (attributes == sections_.end()) return std::nullopt;
  const auto found = attributes->second.find(to_lower(attribute));
  if (found == attributes->second.end()) return std::nullopt;
  return found->second;
}

}  // namespace jlaunch
