#include "vm_internals.hpp"

#include <dlfcn.h>

#include <atomic>
#include <cstring>
#include <optional>
#include <string>

namespace jlaunch {
namespace {

template <typename Value>
Value value_at(const char* address) {
  Value value;
  std::memcpy(static_cast<void*>(&value), address, sizeof value);
  return value;
}

template <typename Value>
Value exported_value(const std::string& symbol) {
  const void* address = dlsym(RTLD_DEFAULT, symbol.c_str());
  return address == nullptr ? Value{} : value_at<Value>(static_cast<const char*>(address));
}

// gHotSpotVMStructs or gHotSpotVMTypes. Further symbols give the size of a row and the place of each column.
class DebugTable {
 public:
  explicit DebugTable(const std::string& name)
      : prefix_("gHotSpotVM" + name + "Entry"), rows_(exported_value<const char*>("gHotSpotVM" + name + "s")) {}

  template <typename Value>
  [[nodiscard]] std::optional<Value> find(const char* column, std::string_view type,
                                          std::string_view field = {}) const {
    const auto stride = exported_value<std::uint64_t>(prefix_ + "ArrayStride");
    if (rows_ == nullptr || stride == 0) return std::nullopt;
    const std::uint64_t type_column = place_of("TypeName");
    const std::uint64_t field_column = place_of("FieldName");
    for (const char* row = rows_; value_at<const char*>(row + type_column) != nullptr; row += stride) {
      if (type != value_at<const char*>(row + type_column)) continue;
      if (field.empty() || field == value_at<const char*>(row + field_column))
        return value_at<Value>(row + place_of(column));
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] std::uint64_t place_of(const char* column) const {
    return exported_value<std::uint64_t>(prefix_ + column + "Offset");
  }

  std::string prefix_;
  const char* rows_;
};

template <typename Value>
const Value* static_field(std::string_view type, std::string_view field) {
  return DebugTable("Struct").find<const Value*>("Address", type, field).value_or(nullptr);
}

}  // namespace

std::intptr_t* vm_flag(std::string_view name, int release) {
  const std::string_view type = release < 11 ? "Flag" : "JVMFlag";
  const auto* flags = static_field<const char*>(type, "flags");
  const auto* count = static_field<std::size_t>(type, "numFlags");
  const auto size = DebugTable("Type").find<std::uint64_t>("Size", type);
  const auto name_at = DebugTable("Struct").find<std::uint64_t>("Offset", type, "_name");
  const auto address_at = DebugTable("Struct").find<std::uint64_t>("Offset", type, "_addr");
  if (flags == nullptr || *flags == nullptr || count == nullptr || !size || !name_at || !address_at) return nullptr;
  for (std::size_t index = 0; index < *count; ++index) {
    const char* flag = *flags + index * *size;
    const auto* flag_name = value_at<const char*>(flag + *name_at);
    if (flag_name != nullptr && name == flag_name) return value_at<std::intptr_t*>(flag + *address_at);
  }
  return nullptr;
}

VmCounters::VmCounters()
    : initialized_(static_field<int>("PerfMemory", "_initialized")),
      start_(static_field<const char*>("PerfMemory", "_start")) {}

const volatile std::int64_t* VmCounters::find(std::string_view name) const {
  constexpr std::size_t kFirstEntryAt = 24;
  constexpr std::size_t kEntryCountAt = 28;
  constexpr std::size_t kNameAt = 4;
  constexpr std::size_t kDataAt = 16;
  if (!exist() || *initialized_ == 0) return nullptr;
  const char* memory = *start_;
  const auto count = value_at<std::int32_t>(memory + kEntryCountAt);
  std::atomic_thread_fence(std::memory_order_acquire);
  const char* entry = memory + value_at<std::int32_t>(memory + kFirstEntryAt);
  // An entry is counted before it is filled in, so the last one may be half made.
  for (std::int32_t index = 0; index + 1 < count; ++index, entry += value_at<std::int32_t>(entry)) {
    if (name != entry + value_at<std::int32_t>(entry + kNameAt)) continue;
    return reinterpret_cast<const std::int64_t*>(entry + value_at<std::int32_t>(entry + kDataAt));
  }
  return nullptr;
}

}  // namespace jlaunch
