#include "jlaunch/command/java_command.hpp"

#include <utility>

#include "java_grammar.hpp"
#include "java_words.hpp"
#include "jlaunch/base/environment.hpp"
#include "jlaunch/base/error.hpp"

namespace jlaunch {
namespace {

void read_variable_words(JavaGrammar& grammar, const Words& words, const std::string& name) {
  grammar.read(words, name);
  if (grammar.ended() || grammar.names_what_to_run()) {
    throw JavaError(fmt::format("Error: Cannot specify main class in environment variable {}", name));
  }
}

void read_variable(JavaGrammar& grammar, const std::string& name, int release) {
  const auto words = variable_words(environment_variable(name).value_or(""));
  if (!words) throw JavaError(fmt::format("Error: Unmatched quote in environment variable {}", name));
  WordReader reader(*words, release > 8);
  Words expanded;
  while (auto word = reader.next()) expanded.push_back(std::move(*word));
  read_variable_words(grammar, expanded, name);
}

}  // namespace

JavaCommand parse_java_command(const CommandLine& line, int release, const OptionVariables& variables) {
  if (line.java_mistake) throw JavaError(*line.java_mistake);
  JavaGrammar grammar(release);
  if (variables.read) {
    if (const auto value = release > 8 ? environment_variable("JDK_JAVA_OPTIONS") : std::nullopt) {
      grammar.add_notice("NOTE: Picked up JDK_JAVA_OPTIONS: " + *value);
      read_variable(grammar, "JDK_JAVA_OPTIONS", release);
    }
    try {
      for (const std::string& name : variables.from_lock) read_variable(grammar, name, release);
      read_variable_words(grammar, line.own_variable_words, "JLAUNCH_OPTS");
    } catch (const JavaError& error) {
      // `java` does not read these, so the mistake is not one that it reports.
      throw Error("usage", std::string(after_prefix(error.what(), "Error: ").value_or(error.what())),
                  "put whole JVM options in the variable, and nothing else");
    }
  }
  grammar.read(line.java_words, "the command line");
  return std::move(grammar).finish(line.arguments);
}

Words parse_listed_options(const Words& words, int release, const std::string& file) {
  const std::string fix = "list JVM options only, one word to a string; the class path and main have keys of their own";
  JavaGrammar grammar(release);
  try {
    grammar.read(words, file);
    const bool names_more = grammar.ended() || grammar.names_what_to_run();
    const JavaCommand command = std::move(grammar).finish({});
    if (names_more || command.class_path) {
      throw Error("bad-config", fmt::format("{}: jvm_options holds more than options", file), fix);
    }
    return texts_of(command.options);
  } catch (const JavaError& error) {
    throw Error("bad-config", fmt::format("{}: in jvm_options: {}", file, error.what()), fix);
  }
}

std::optional<SearchPath> default_class_path(const JavaCommand& command, int release) {
  if (const auto variable = environment_variable("CLASSPATH")) return expand_class_path(*variable);
  const bool chosen_by_option = property_value(command.options, "jdk.internal.javac.source").has_value();
  const MainKind kind = command.main.kind;
  if (release == 8 || kind == MainKind::kClass || (kind == MainKind::kSource && !chosen_by_option)) {
    return literal_class_path({"."});
  }
  return std::nullopt;
}

}  // namespace jlaunch
