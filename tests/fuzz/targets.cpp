// libFuzzer targets for the parsers that jlaunch has of its own. FUZZ_TARGET names one; tests/fuzz/run drives them.
// A target may reject its input only in the way that its parser's header states.
#include <cstdint>
#include <cstdlib>
#include <map>

#include "../../launcher/analysis/class_file.hpp"
#include "../../launcher/analysis/code.hpp"
#include "../../launcher/command/java_words.hpp"
#include "../unit/scratch_folder.hpp"
#include "jlaunch/analysis/check.hpp"
#include "jlaunch/base/environment.hpp"
#include "jlaunch/base/error.hpp"
#include "jlaunch/base/zip.hpp"
#include "jlaunch/classpath/manifest.hpp"
#include "jlaunch/command/java_command.hpp"
#include "jlaunch/lock/lock.hpp"

namespace jlaunch {
namespace {

template <typename Rejection>
bool accepted(const std::function<void()>& parse) {
  try {
    parse();
    return true;
  } catch (const Rejection&) {
    return false;
  }
}

void fuzz_class_file(const std::string& input) {
  accepted<Malformed>([&] {
    const ClassFile file(input);
    annotations_of(file, nullptr);
    Code code;
    for (const Member& method : file.methods()) {
      annotations_of(file, &method);
      code.decode(file, method);
    }
    read_module(file);
  });
}

// The whole engine, with the input as the main class. A damaged class is a finding, never an exception.
void fuzz_engine(const std::string& input) {
  static const ScratchFolder folder;
  static const Jdk jdk = find_jdk(std::nullopt, "jlaunch");
  folder.write("Main.class", input);
  const ClassPath class_path = open_class_path(literal_class_path({folder.path()}), jdk.release);
  accepted<Error>([&] { check_application({.class_path = class_path, .jdk = jdk, .main_class = "Main"}, {}, {}); });
}

void fuzz_manifest(const std::string& input) {
  for (const std::string& link : split_any(Manifest::parse(input).value("Class-Path").value_or(""))) {
    resolve_link("/app/a.jar", link);
  }
}

void fuzz_argument_file(const std::string& input) {
  variable_words(input);
  Words argv = {"jlaunch"};
  for (const std::string& word : argument_file_words(input)) {
    // Such words would have the parser read this machine's files and folders.
    if (word.find_first_of("@*") == std::string::npos) argv.push_back(word);
  }
  const CommandLine line = read_command_line(argv);
  for (const int release : {8, 25}) {
    accepted<JavaError>([&] {
      for (const Option& option : parse_java_command(line, release, {.read = false}).options) {
        code_option(option.text);
        is_inert_during_boot(option.text);
      }
    });
  }
}

void fuzz_lock(const std::string& input) {
  Lock lock;
  if (!accepted<Error>([&] { lock = parse_lock(input, "jlaunch.lock"); })) return;
  const std::string canonical = format_lock(lock);
  if (format_lock(parse_lock(canonical, "jlaunch.lock")) != canonical) std::abort();
}

void fuzz_jar(const std::string& input) {
  accepted<ZipError>([&] {
    const Zip zip = Zip::from_bytes(input);
    for (const ZipEntry& entry : zip.entries()) {
      accepted<ZipError>([&] { (void)zip.read(entry, limits::kMebibyte); });
      if (entry.size < limits::kMebibyte) accepted<ZipError>([&] { (void)zip.open_nested(entry); });
    }
  });
}

}  // namespace
}  // namespace jlaunch

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace jlaunch;
  static const auto target =
      std::map<std::string, void (*)(const std::string&)>{
          {"class_file", fuzz_class_file},       {"engine", fuzz_engine}, {"manifest", fuzz_manifest},
          {"argument_file", fuzz_argument_file}, {"lock", fuzz_lock},     {"jar", fuzz_jar},
      }
          .at(environment_variable("FUZZ_TARGET").value_or(""));
  target(std::string(reinterpret_cast<const char*>(data), size));
  return 0;
}
