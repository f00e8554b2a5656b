#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>

#include "jlaunch/base/paths.hpp"

namespace jlaunch {

// A new folder that is removed with all in it.
class ScratchFolder {
 public:
  explicit ScratchFolder(const std::string& parent = std::filesystem::temp_directory_path())
      : path_(real_path(parent) + "/jlaunch-unit-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("cannot make " + path_);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::string at(const std::string& name) const { return join_path(path_, name); }
  void write(const std::string& name, const std::string& content) const {
    std::filesystem::create_directories(parent_path(at(name)));
    std::ofstream(at(name), std::ios::binary) << content;
  }

 private:
  std::string path_;
};

}  // namespace jlaunch
