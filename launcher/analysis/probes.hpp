// Finds out what a condition asks, where it asks whether something is there, and what the answer will be.
//
// Flags are traced to the code that sets them, a few calls deep. A probe that will succeed guards nothing.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "code.hpp"
#include "loader.hpp"

namespace jlaunch {

struct Question {
  bool fails = false;     // it asks for a class, member or operating system that is not there, or that cannot be told
  bool inverted = false;  // "true" may mean that it is not there
  bool about_java_version = false;
};

// For the test at `place`.
Question question_at(Loader& loader, Class& owner, const Code& code, std::uint32_t place);

// Class.forName and ClassLoader.loadClass.
bool finds_class_by_name(const Reference& reference);
// The string that an instruction pushes, if it is such an instruction.
std::optional<std::string_view> string_at(const ClassFile& file, const Instruction& instruction);
// Whether the method uses ServiceLoader, itself or a few calls deep.
bool loads_services(Loader& loader, const Declared& method);
// Whether it makes objects or finds classes by reflection, itself or in what it passes a name or a class to.
bool reflects(Loader& loader, const Declared& method);
// What its own handlers catch, and those of the methods of its class that it calls.
Errors errors_handled_in(const Declared& method);

}  // namespace jlaunch
