#include "jlaunch/base/uri.hpp"

#include <fmt/core.h>

namespace jlaunch {

std::string percent_encoded(std::string_view path) {
  constexpr std::string_view kUnreserved = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/";
  std::string encoded;
  for (const char byte : path) {
    if (kUnreserved.find(byte) == std::string_view::npos) {
      encoded += fmt::format("%{:02X}", static_cast<unsigned char>(byte));
    } else {
      encoded += byte;
    }
  }
  return encoded;
}

}  // namespace jlaunch
