// The first reading of the command line: tells jlaunch's words from `java`'s and from the application's.
// It needs no JDK, since a flag may be what names the JDK.
#pragma once

#include <optional>
#include <string>

#include "jlaunch/base/finding.hpp"
#include "jlaunch/command/flags.hpp"

namespace jlaunch {

struct CommandLine {
  Words argv;
  std::string program_name;  // the last part of argv[0]
  Flags flags;
  Words own_variable_words;  // `java`'s words in JLAUNCH_OPTS
  Words java_words;          // argument files expanded; ends with what to run, if that is named
  Words arguments;           // the application's
  bool dashes = false;       // `--` came before anything to run
  Words unexpanded;          // the words less jlaunch's flags, for handing over to `java`

  bool used_argument_files = false;
  std::optional<std::string> java_mistake;  // in `java`'s words; reading stopped there
  Findings mistakes;                        // in jlaunch's flags
};

// `argv` includes the program's name. JDK 8 has no argument files.
CommandLine read_command_line(const Words& argv, bool argument_files = true);

}  // namespace jlaunch
