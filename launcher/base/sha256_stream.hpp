// One file, or a stretch of one, on its way through SHA-256.
#pragma once

// The EVP interface would add 4 MB, and read openssl.cnf at every launch.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

#include <cstdint>
#include <string>
#include <vector>

#include "jlaunch/base/files.hpp"
#include "jlaunch/base/sha256.hpp"

namespace jlaunch {

class Sha256Stream {
 public:
  explicit Sha256Stream(const HashTask& task);

  // How many bytes `read` may be asked for: whole blocks, and 0 near the end.
  [[nodiscard]] std::size_t whole_blocks_ahead() const;
  void read(std::size_t length);
  // Hashes what each has just read, which must be equally long, at the same time.
  static void absorb_pair(Sha256Stream& left, Sha256Stream& right, std::size_t length);
  static bool can_absorb_pairs();

  // Hashes all that has not been absorbed.
  std::string finish();

 private:
  InputFile file_;
  std::uint64_t position_;
  std::uint64_t end_;
  std::vector<char> buffer_;
  SHA256_CTX context_{};
};

}  // namespace jlaunch
