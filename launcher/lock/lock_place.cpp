#include "jlaunch/base/glob.hpp"
#include "jlaunch/base/paths.hpp"
#include "jlaunch/lock/lock.hpp"

namespace jlaunch {

LockPlace::LockPlace(std::string_view lock_path)
    : path_(absolute_path(lock_path)), folder_(parent_path(path_)), real_folder_(real_path(folder_)) {}

std::string LockPlace::resolve(std::string_view written) const {
  return written == "." ? folder_ : join_path(folder_, written);
}

std::string LockPlace::spell(std::string_view path) const {
  const std::string absolute = absolute_path(path);
  if (const auto inside = path_inside(folder_, absolute)) return *inside;
  if (const auto inside = path_inside(real_folder_, absolute)) return *inside;
  if (real_path(absolute) == real_folder_) return ".";
  return path_inside(real_folder_, join_path(real_path(parent_path(absolute)), file_name(absolute))).value_or(absolute);
}

std::string LockPlace::resolve_glob(std::string_view written) const {
  return normal_path(join_path(escape_glob(folder_), written));
}

std::string LockPlace::spell_glob(std::string_view absolute_pattern) const {
  if (const auto inside = path_inside(escape_glob(folder_), absolute_pattern)) return *inside;
  return path_inside(escape_glob(real_folder_), absolute_pattern).value_or(std::string(absolute_pattern));
}

bool LockPlace::is_own_file(std::string_view absolute) const {
  const std::string name = file_name(absolute);
  const std::string lock_name = file_name(path_);
  if (name != lock_name && !name.starts_with(lock_name + ".")) return false;
  if (name.ends_with(".class") || to_lower(name).ends_with(".jar")) return false;
  return real_path(parent_path(absolute)) == real_folder_;
}

}  // namespace jlaunch
