// The one copy of fmt's formatting code. Other files include only <fmt/core.h>, which declares it.
#define FMT_HEADER_ONLY
#include <fmt/format.h>

#include <string>

namespace {
[[gnu::used]] std::string (*const kEmitted)(fmt::string_view, fmt::format_args) = &fmt::vformat;
}
