// The JVM's names and descriptors ("a/B", "(I[La/B;)V"), and how people write them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace jlaunch {

constexpr std::string_view kObjectClass = "java/lang/Object";

// A class, or an array of one. The name is empty for primitives, their arrays, null, and whatever is unknown.
struct TypeName {
  std::string_view name;
  std::uint8_t dimensions = 0;
  std::uint8_t slots = 1;  // 0 for void, 2 for long and double
};

// Takes the first type off a descriptor. Throws Malformed.
TypeName take_type(std::string_view& descriptor);
// A class constant holds a name, or the descriptor of an array.
TypeName type_of_constant(std::string_view text);
std::string_view parameters_of(std::string_view descriptor);
// A method's return type, or the whole of a field's descriptor.
std::string_view result_of(std::string_view descriptor);

std::string dotted(std::string_view name);
std::string slashed(std::string_view name);
std::string_view simple_name(std::string_view name);
std::string_view outermost_class(std::string_view name);
// The first parts of a class's package, which tell one library from another: "com/google/gson", "okio".
std::string_view library_of(std::string_view name);
// "int, String[]" for "I[Ljava/lang/String;".
std::string spelled_types(std::string_view descriptors);
// "a.B.field", or "a.B.method(int, String)".
std::string spelled_member(std::string_view owner, std::string_view name, std::string_view descriptor);

// Whether a text is written like the full name of a class: "a.b.C".
bool looks_like_class_name(std::string_view text);
// The class that a file supplies: "a/B" for "a/B.class". Descriptors and what lies in META-INF are never loaded.
std::optional<std::string_view> class_in_file(std::string_view file);

}  // namespace jlaunch
