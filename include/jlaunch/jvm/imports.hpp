// Changes where libjvm's calls to a function of the C library go. No other library is affected, as all would be by a
// symbol exported from this program.
#pragma once

#include <string_view>

namespace jlaunch {

// Call once libjvm is loaded. Returns where the calls went before: null if it makes none, or they cannot be changed.
void* redirect_vm_import(std::string_view name, void* replacement);

}  // namespace jlaunch
