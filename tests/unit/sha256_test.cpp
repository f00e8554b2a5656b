#include "jlaunch/base/sha256.hpp"

#include <doctest/doctest.h>

#include <random>

#include "scratch_folder.hpp"

namespace jlaunch {

TEST_CASE("files hashed together get the digests that they get alone") {
  const ScratchFolder folder;
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  std::string bytes(300'000, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random());
  std::vector<std::size_t> sizes = {0, 1, 55, 56, 63, 64, 65, 128, 98'303, 98'304, 98'305, 196'608};
  while (sizes.size() < 60) sizes.push_back(random() % 250'000);

  folder.write("all", bytes);
  std::vector<HashTask> tasks;
  Words expected;
  for (const std::size_t size : sizes) {
    const std::size_t start = tasks.size();
    folder.write(std::to_string(start), bytes.substr(start, size));
    tasks.push_back({.path = folder.at(std::to_string(start)), .size = size});
    tasks.push_back({.path = folder.at("all"), .size = size, .start = start});
    expected.insert(expected.end(), 2, sha256_of(bytes.substr(start, size)));
  }
  SUBCASE("also beside files that are missing, have shrunk or have grown") {
    tasks.push_back({.path = folder.at("absent"), .size = 1000});
    tasks.push_back({.path = folder.at("all"), .size = 200'000, .start = 150'000});
    tasks.push_back({.path = folder.at("all"), .size = 1000});
    append(expected, {"", "", sha256_of(bytes)});
  }
  SUBCASE("when all can be read") {}
  sha256_of_all(tasks);
  for (std::size_t at = 0; at < tasks.size(); ++at) {
    CHECK(tasks[at].sha256 == expected[at]);
    CHECK(tasks[at].failure.empty() == !expected[at].empty());
  }
}

}  // namespace jlaunch
