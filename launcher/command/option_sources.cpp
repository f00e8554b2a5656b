// The options that the VM reads for itself, which never pass through the launcher.
#include <utility>

#include "java_words.hpp"
#include "jlaunch/base/environment.hpp"
#include "jlaunch/base/error.hpp"
#include "jlaunch/base/files.hpp"
#include "jlaunch/command/options.hpp"

namespace jlaunch {
namespace {

// Text that the VM cannot read stops it, so it brings in no option.
Options options_in_text(std::string_view text, std::string_view source) {
  return options_from(variable_words(text).value_or(Words{}), source);
}

Options options_in_variable(std::string_view name) {
  return options_in_text(environment_variable(name).value_or(""), name);
}

// Unlike in a variable, a quote at the start of a word is an ordinary letter.
std::string take_flags_word(std::string_view& line) {
  std::string word(1, line[0]);
  char quote = 0;
  for (line.remove_prefix(1); !line.empty() && (quote != 0 || !trim(line.substr(0, 1)).empty());
       line.remove_prefix(1)) {
    if (quote == 0 && (line[0] == '"' || line[0] == '\'')) {
      quote = line[0];
    } else if (quote != 0 && line[0] == quote) {
      quote = 0;
    } else {
      word += line[0];
    }
  }
  return word;
}

// Flags without their "-XX:". A quote ends with its line, and `#` starts a comment only between words.
Options options_in_flags_file(std::string_view text, const std::string& path) {
  Options options;
  for (const std::string& line : split(text, '\n')) {
    for (std::string_view rest = trim(line); !rest.empty() && rest[0] != '#'; rest = trim(rest)) {
      options.push_back({.text = "-XX:" + take_flags_word(rest), .source = path});
    }
  }
  return options;
}

// A pipe's content would be gone before the VM reads it, and a second reading need not match the first.
Options expand_files(const Options& options, std::string_view prefix,
                     Options (*parse)(std::string_view, const std::string&)) {
  Options expanded;
  for (const Option& option : options) {
    const std::string path(after_prefix(option.text, prefix).value_or(""));
    if (!is_regular_file(path)) {
      expanded.push_back(option);
      continue;
    }
    for (Option& inner : parse(read_stream(path), path)) expanded.push_back(std::move(inner));
  }
  return expanded;
}

}  // namespace

Words texts_of(const Options& options) {
  Words texts;
  for (const Option& option : options) texts.push_back(option.text);
  return texts;
}

Options options_from(const Words& words, std::string_view source) {
  Options options;
  for (const std::string& word : words) options.push_back({.text = word, .source = std::string(source)});
  return options;
}

Options with_files_expanded(const Options& options) {
  const Options spliced = expand_files(
      options,
      "-XX:VMOptionsFile=", [](std::string_view text, const std::string& path) { return options_in_text(text, path); });
  return expand_files(spliced, "-XX:Flags=", options_in_flags_file);
}

Options effective_options(const Options& given) {
  Options options = options_in_variable("JAVA_TOOL_OPTIONS");
  options.insert(options.end(), given.begin(), given.end());
  for (Option& option : options_in_variable("_JAVA_OPTIONS")) options.push_back(std::move(option));
  return with_files_expanded(options);
}

}  // namespace jlaunch
