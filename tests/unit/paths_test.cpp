#include "jlaunch/base/paths.hpp"

#include <doctest/doctest.h>

#include <filesystem>

#include "jlaunch/base/files.hpp"
#include "scratch_folder.hpp"

namespace jlaunch {

TEST_CASE("relative paths keep their meaning while the JVM has the process in another directory") {
  const std::string start = real_path(".");
  const Words names = list_directory(".");
  const std::string back_in = "../" + file_name(start);
  std::filesystem::current_path("/proc/self");
  CHECK(real_path(".") == start);
  CHECK(absolute_path("a") == join_path(start, "a"));
  CHECK(shown_path(join_path(start, "a")) == "a");
  CHECK(list_directory(".") == names);
  CHECK(file_status(back_in).kind == FileKind::kDirectory);
  CHECK_FALSE(file_exists("cmdline"));
  CHECK_THROWS(InputFile("cmdline"));
  std::filesystem::current_path(start);
}

TEST_CASE("a folder that is removed during a walk is no error") {
  const ScratchFolder folder;
  folder.write("kept.txt", "");
  folder.write("gone/file.txt", "");
  Words names;
  walk_files(
      folder.path(), [&](const std::string& name) { names.push_back(name); },
      [&](const std::string& name) { return std::filesystem::remove_all(folder.at(name)) > 0; });
  CHECK(names == Words{"kept.txt"});
}

}  // namespace jlaunch
