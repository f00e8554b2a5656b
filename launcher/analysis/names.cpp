#include "names.hpp"

#include <algorithm>

#include "jlaunch/base/byte_reader.hpp"
#include "jlaunch/base/text.hpp"
#include "jlaunch/jvm/jdk_classes.hpp"

namespace jlaunch {
namespace {

std::string_view primitive_name(char letter) {
  switch (letter) {
    case 'B':
      return "byte";
    case 'C':
      return "char";
    case 'D':
      return "double";
    case 'F':
      return "float";
    case 'I':
      return "int";
    case 'J':
      return "long";
    case 'S':
      return "short";
    case 'Z':
      return "boolean";
    case 'V':
      return "void";
    default:
      throw Malformed("it has a malformed descriptor");
  }
}

bool is_capital(char letter) {
  return letter >= 'A' && letter <= 'Z';
}

}  // namespace

TypeName take_type(std::string_view& descriptor) {
  TypeName type;
  for (; descriptor.starts_with('['); descriptor.remove_prefix(1)) ++type.dimensions;
  const char letter = descriptor.empty() ? ' ' : descriptor[0];
  const std::size_t end = letter == 'L' ? descriptor.find(';') : 0;
  if (end != 0 && end != std::string_view::npos) {
    type.name = descriptor.substr(1, end - 1);
  } else if (!primitive_name(letter).empty() && type.dimensions == 0) {
    if (letter == 'V') type.slots = 0;
    if (letter == 'J' || letter == 'D') type.slots = 2;
  }
  descriptor.remove_prefix(end + 1);
  return type;
}

TypeName type_of_constant(std::string_view text) {
  return text.starts_with('[') ? take_type(text) : TypeName{.name = text};
}

std::string_view parameters_of(std::string_view descriptor) {
  return descriptor.starts_with('(') ? descriptor.substr(1, descriptor.rfind(')') - 1) : "";
}

std::string_view result_of(std::string_view descriptor) {
  return descriptor.substr(descriptor.rfind(')') + 1);
}

std::string dotted(std::string_view name) {
  return replace_all(name, "/", ".");
}

std::string slashed(std::string_view name) {
  return replace_all(name, ".", "/");
}

std::string_view simple_name(std::string_view name) {
  return name.substr(name.rfind('/') + 1);
}

std::string_view outermost_class(std::string_view name) {
  return name.substr(0, name.find('$', name.rfind('/') + 2));
}

std::string_view library_of(std::string_view name) {
  const std::string_view package = package_of(name);
  const std::string_view first = package.substr(0, package.find('/'));
  int parts = first.size() <= 3 ? 3 : 1;  // a reversed domain name, or a name of its own
  if (first == "java" || first == "javax" || first == "jakarta") parts = 2;
  std::size_t end = 0;
  for (; parts > 0 && end != std::string_view::npos; --parts) end = package.find('/', end + 1);
  return package.substr(0, end);
}

std::string spelled_types(std::string_view descriptors) try {
  Words types;
  while (!descriptors.empty()) {
    const std::string_view before = descriptors;
    const TypeName type = take_type(descriptors);
    types.emplace_back(type.name.empty() ? primitive_name(before[type.dimensions]) : simple_name(type.name));
    for (int count = 0; count < type.dimensions; ++count) types.back() += "[]";
  }
  return join(types, ", ");
} catch (const Malformed&) {
  return std::string(descriptors);
}

std::string spelled_member(std::string_view owner, std::string_view name, std::string_view descriptor) {
  if (!descriptor.starts_with('(')) return fmt::format("{}.{}", dotted(owner), name);
  return fmt::format("{}.{}({})", dotted(owner), name, spelled_types(parameters_of(descriptor)));
}

bool looks_like_class_name(std::string_view text) {
  const std::size_t dot = text.rfind('.');
  if (dot == std::string_view::npos || dot + 1 == text.size() || !is_capital(text[dot + 1])) return false;
  return text[0] >= 'a' && text[0] <= 'z' && std::ranges::all_of(text, [](char letter) {
           return is_capital(letter) || (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') ||
                  letter == '.' || letter == '_' || letter == '$';
         });
}

std::optional<std::string_view> class_in_file(std::string_view file) {
  constexpr std::string_view kSuffix = ".class";
  if (!file.ends_with(kSuffix) || file.ends_with("-info.class") || file.starts_with("META-INF/")) return std::nullopt;
  return file.substr(0, file.size() - kSuffix.size());
}

}  // namespace jlaunch
