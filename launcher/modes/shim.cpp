#include "jlaunch/base/error.hpp"
#include "jlaunch/base/paths.hpp"
#include "jlaunch/jvm/jdk.hpp"
#include "jlaunch/modes/modes.hpp"
#include "jlaunch/report/console.hpp"

namespace jlaunch {

int run_shim(const CommandLine& line) {
  if (!line.java_words.empty()) throw Error("usage", "--shim takes a folder and nothing else", "see `jlaunch --help`");
  const Jdk jdk = find_jdk(line.flags.value("--java-home"), line.program_name);
  const std::string folder = absolute_path(line.flags.value("--shim").value_or(""));
  make_shim(jdk, folder);
  print_line(fmt::format("Made a shim for {} (Java {}). Use it with:", jdk.home, jdk.release));
  print_line(fmt::format("  export JAVA_HOME={}", shell_words({folder})));
  return kExitFine;
}

}  // namespace jlaunch
