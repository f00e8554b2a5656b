// Reads the big-endian records of Java's binary formats, never past their end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string_view>

namespace jlaunch {

// The bytes break their format. The text gives the cause but not the file.
class Malformed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] bool done() const { return rest_.empty(); }

  std::string_view take(std::size_t length) {
    if (length > rest_.size()) throw Malformed("it is cut short");
    const std::string_view taken(rest_.data(), length);
    rest_.remove_prefix(length);
    return taken;
  }
  std::uint64_t number(std::size_t width) {
    std::uint64_t value = 0;
    for (const char byte : take(width)) value = (value << 8U) | static_cast<unsigned char>(byte);
    return value;
  }
  std::uint8_t u1() { return static_cast<std::uint8_t>(take(1)[0]); }
  std::uint16_t u2() {
    const std::string_view bytes = take(2);
    return static_cast<std::uint16_t>((static_cast<std::uint8_t>(bytes[0]) << 8U) |
                                      static_cast<std::uint8_t>(bytes[1]));
  }
  std::uint32_t u4() { return static_cast<std::uint32_t>(number(4)); }

 private:
  std::string_view rest_;
};

}  // namespace jlaunch
