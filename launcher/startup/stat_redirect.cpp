#include "stat_redirect.hpp"

#include <map>
#include <string_view>

#include "jlaunch/jvm/imports.hpp"

namespace jlaunch {
namespace {

StatFunction current_stand_in = nullptr;

// What a JDK calls that was built for glibc before 2.33.
int versioned_stand_in(int /*version*/, const char* path, struct stat* status) {
  return current_stand_in(path, status);
}

}  // namespace

std::function<void()> redirect_stat(StatFunction stand_in) {
  current_stand_in = stand_in;
  void* plain = reinterpret_cast<void*>(stand_in);
  void* versioned = reinterpret_cast<void*>(&versioned_stand_in);
  std::map<std::string_view, void*> targets{
      {"stat", plain}, {"stat64", plain}, {"__xstat", versioned}, {"__xstat64", versioned}};
  // A second call undoes the first. An import that cannot be changed only costs the archive.
  auto exchange = [targets]() mutable {
    for (auto& [name, other] : targets) {
      if (other != nullptr) other = redirect_vm_import(name, other);
    }
  };
  exchange();
  return exchange;
}

}  // namespace jlaunch
