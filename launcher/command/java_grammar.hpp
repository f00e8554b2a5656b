// One pass over `java`'s words, source by source, as its launcher makes it.
#pragma once

#include <string>
#include <string_view>

#include "jlaunch/command/java_command.hpp"

namespace jlaunch {

class JavaGrammar {
 public:
  explicit JavaGrammar(int release) : release_(release) {}

  // Both throw JavaError.
  void read(const Words& words, std::string_view source);
  JavaCommand finish(const Words& arguments) &&;

  // True once a word has ended the options: what to run, -version or -help.
  [[nodiscard]] bool ended() const { return ended_; }
  [[nodiscard]] bool names_what_to_run() const { return kind_ == MainKind::kJar || !command_.main.name.empty(); }
  void add_notice(std::string line) { command_.notices.push_back(std::move(line)); }

 private:
  [[nodiscard]] bool takes_value(std::string_view option) const;
  void read_valued(const std::string& option, const std::optional<std::string>& value);
  bool read_action(const std::string& word);
  bool read_legacy(const std::string& word);
  void read_plain(const std::string& word);
  void set_kind(MainKind kind, std::string_view option);
  void set_class_path(SearchPath path);
  void add(std::string option);

  int release_;
  JavaCommand command_;
  MainKind kind_ = MainKind::kNone;
  std::string source_;
  bool ended_ = false;
};

}  // namespace jlaunch
