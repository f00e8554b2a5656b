#include "jlaunch/base/sha256.hpp"

// The EVP interface would add 4 MB, and read openssl.cnf at every launch.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <vector>

#include "jlaunch/base/files.hpp"
#include "jlaunch/base/text.hpp"

namespace jlaunch {
namespace {

std::string finish_digest(SHA256_CTX& context) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256_Final(digest.data(), &context);
  std::string hex;
  for (const unsigned char byte : digest) hex += fmt::format("{:02x}", byte);
  return hex;
}

}  // namespace

std::string sha256_of(std::string_view bytes) {
  SHA256_CTX context;
  SHA256_Init(&context);
  SHA256_Update(&context, bytes.data(), bytes.size());
  return finish_digest(context);
}

std::string sha256_of_file(const std::string& path) {
  const InputFile file(path);
  return sha256_of_range(file, 0, file.size());
}

std::string sha256_of_range(const InputFile& file, std::uint64_t start, std::uint64_t size) {
  // Small enough to stay in the CPU's cache between reading and hashing.
  constexpr std::uint64_t kChunk = std::uint64_t{96} << 10U;
  std::vector<char> buffer(std::min(kChunk, size));
  SHA256_CTX context;
  SHA256_Init(&context);
  for (std::uint64_t offset = 0; offset < size; offset += kChunk) {
    const std::size_t length = std::min(kChunk, size - offset);
    file.read(start + offset, buffer.data(), length);
    SHA256_Update(&context, buffer.data(), length);
  }
  return finish_digest(context);
}

std::optional<std::string> parse_sha256(std::string_view text) {
  std::string hex = to_lower(trim(text));
  if (hex.size() != std::size_t{2} * SHA256_DIGEST_LENGTH) return std::nullopt;
  if (hex.find_first_not_of("0123456789abcdef") != std::string::npos) return std::nullopt;
  return hex;
}

}  // namespace jlaunch
