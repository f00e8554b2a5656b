// Bounds on input, far above real use. docs/limits.md lists them.
#pragma once

#include <cstddef>

namespace jlaunch::limits {

constexpr std::size_t kMebibyte = std::size_t{1} << 20U;

constexpr std::size_t kEntryBytes = 64 * kMebibyte;  // a class, manifest or resource that jlaunch reads
constexpr std::size_t kNestedJarBytes = 512 * kMebibyte;
constexpr std::size_t kUnpackedGrowthBytes = 1024 * kMebibyte;  // of a Spring Boot jar that is staged
constexpr std::size_t kZipDirectoryBytes = 256 * kMebibyte;
constexpr std::size_t kEntriesPerSource = 2'000'000;  // in one jar or directory
constexpr std::size_t kDirectoryDepth = 256;
constexpr std::size_t kFolderRevisits = 20'000;  // through symbolic links, in one directory
constexpr std::size_t kClassPathEntries = 100'000;
constexpr std::size_t kManifestChain = 1'000;
constexpr std::size_t kSupertypes = 1'000;              // of one class, direct and inherited
constexpr std::size_t kTextFileBytes = 16 * kMebibyte;  // a lock, jlaunch.toml, an argument or options file

}  // namespace jlaunch::limits
