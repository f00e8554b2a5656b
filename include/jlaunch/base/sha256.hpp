// SHA-256, in lower-case hex as sha256sum prints it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "jlaunch/base/files.hpp"

namespace jlaunch {

std::string sha256_of(std::string_view bytes);
std::string sha256_of_file(const std::string& path);
std::string sha256_of_range(const InputFile& file, std::uint64_t start, std::uint64_t size);
// The digest as people may have typed it (either case, stray blanks), in canonical form.
std::optional<std::string> parse_sha256(std::string_view text);

}  // namespace jlaunch
