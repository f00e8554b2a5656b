#include "jlaunch/jvm/jdk.hpp"

#include <unistd.h>

#include "jlaunch/base/environment.hpp"
#include "jlaunch/base/error.hpp"
#include "jlaunch/base/files.hpp"
#include "jlaunch/base/paths.hpp"
#include "jlaunch/base/process.hpp"
#include "jlaunch/base/zip.hpp"
#include "shim.hpp"

namespace jlaunch {
namespace {

#ifdef __aarch64__
constexpr std::string_view kJdk8Architecture = "aarch64";
#else
constexpr std::string_view kJdk8Architecture = "amd64";
#endif

constexpr const char* kAskingVariable = "JLAUNCH_ASKING_WRAPPER";

// The rest of the first line that starts, blanks aside, with `label`.
std::optional<std::string> labelled_value(std::string_view text, std::string_view label) {
  for (const std::string& line : split_any(text, "\r\n")) {
    if (const auto value = after_prefix(trim(line), label)) return std::string(*value);
  }
  return std::nullopt;
}

// Some builds ship no `release` file, and some slimmed images no jrt-fs.jar.
std::optional<std::string> version_text(const std::string& home) {
  if (is_regular_file(home + "/release")) {
    const std::string notes = read_file(home + "/release");
    if (labelled_value(notes, "LIBC=\"musl")) throw musl_error(home);
    if (auto version = labelled_value(notes, "JAVA_VERSION=\"")) return version;
  }
  try {
    const Zip jar = Zip::open(home + "/lib/jrt-fs.jar");
    const ZipEntry* manifest = jar.find("META-INF/MANIFEST.MF");
    return manifest != nullptr ? labelled_value(jar.read(*manifest), "Implementation-Version: ") : std::nullopt;
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

int modular_release(const std::string& home) {
  const std::string version = version_text(home).value_or("");
  const auto release = parse_integer(version.substr(0, version.find_first_not_of("0123456789")));
  if (!release) {
    throw Error("no-jdk", fmt::format("cannot tell which Java release {} is", home),
                "restore its `release` file or its lib/jrt-fs.jar");
  }
  return static_cast<int>(*release);
}

// Lines such as {"-server", "KNOWN"}; the first is the default.
std::vector<Words> known_vms(const Jdk& jdk) {
  std::vector<Words> vms;
  for (const std::string& line : split(read_file(jdk.libraries + "/jvm.cfg"), '\n')) {
    Words fields = split_any(line);
    if (fields.size() >= 2 && fields[0].starts_with('-')) vms.push_back(std::move(fields));
  }
  if (vms.empty()) throw Error("no-jdk", fmt::format("{}/jvm.cfg names no VM", jdk.libraries), "reinstall the JDK");
  return vms;
}

std::string libjvm_of(const Jdk& jdk, std::string_view vm) {
  return join_path(contains(vm, "/") ? std::string(vm) : join_path(jdk.libraries, vm), "libjvm.so");
}

std::optional<Jdk> runtime_at(const std::string& home) {
  Jdk jdk{.home = home, .libraries = home + "/lib", .java = home + "/bin/java", .runtime_lib = home + "/lib"};
  if (is_regular_file(jdk.libraries + "/jvm.cfg") && is_regular_file(jdk.libraries + "/libjava.so")) {
    jdk.release = modular_release(home);
  } else {
    if (is_directory(home + "/jre")) jdk.runtime_lib = home + "/jre/lib";
    jdk.libraries = join_path(jdk.runtime_lib, kJdk8Architecture);
    if (!is_regular_file(jdk.libraries + "/libjava.so")) return std::nullopt;
    if (file_name(home) == "jre" && is_regular_file(parent_path(home) + "/bin/java")) jdk.home = parent_path(home);
    jdk.release = 8;
  }
  jdk.libjvm = libjvm_of(jdk, known_vms(jdk)[0][0].substr(1));
  return jdk;
}

std::string home_of_launcher(const std::string& java) {
  return parent_path(parent_path(real_path(java)));
}

// The home may be a shim, or a prefix whose bin/java links to the real one.
std::optional<Jdk> jdk_at(const std::string& home) {
  if (const auto original = shimmed_home(home)) return runtime_at(*original);
  if (auto jdk = runtime_at(real_path(home))) return jdk;
  const std::string linked = home_of_launcher(home + "/bin/java");
  return runtime_at(shimmed_home(linked).value_or(linked));
}

// Version managers put a script on PATH, which alone knows the JDK that it would run.
std::optional<Jdk> jdk_behind_wrapper(const std::string& wrapper) {
  if (environment_variable(kAskingVariable)) return std::nullopt;
  const ProcessResult answer = run_process({.command = {wrapper, "-XshowSettings:properties", "-version"},
                                            .environment = {fmt::format("{}=1", kAskingVariable), "JAVA_TOOL_OPTIONS",
                                                            "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"}});
  const auto home = labelled_value(answer.output, "java.home = ");
  return home ? jdk_at(*home) : std::nullopt;
}

std::optional<Jdk> jdk_on_path() {
  for (const std::string& folder : split(environment_variable("PATH").value_or("/usr/bin:/bin"), ':')) {
    const std::string java = join_path(folder.empty() ? "." : folder, "java");
    if (!is_regular_file(java) || access(java.c_str(), X_OK) != 0 || real_path(java) == own_executable()) continue;
    auto jdk = jdk_at(home_of_launcher(java));
    if (!jdk) jdk = jdk_behind_wrapper(java);
    if (!jdk) continue;
    jdk->chosen_by = "`java` on PATH";
    return jdk;
  }
  return std::nullopt;
}

Jdk named_jdk(const std::string& home, std::string_view chosen_by) {
  auto jdk = jdk_at(home);
  if (!jdk) {
    throw Error("no-jdk", fmt::format("{} names {}, which holds no Java runtime", chosen_by, home),
                "name the folder that has bin/java in it");
  }
  jdk->chosen_by = chosen_by;
  return *jdk;
}

}  // namespace

Jdk find_jdk(const std::optional<std::string>& java_home, std::string_view program_name) {
  if (java_home) return named_jdk(*java_home, "--java-home");
  if (const auto original = shimmed_home(parent_path(parent_path(own_executable())))) {
    return named_jdk(*original, "the shim");
  }
  const auto variable = nonempty_variable("JAVA_HOME");
  if (!variable || program_name == "java") {
    if (const auto jdk = jdk_on_path()) return *jdk;
  }
  if (variable) return named_jdk(*variable, "JAVA_HOME");
  throw Error("no-jdk", "no JDK found: JAVA_HOME is not set, and there is no `java` on PATH",
              "install one, or name it with --java-home or JAVA_HOME");
}

Error musl_error(std::string_view home) {
  return {"no-jdk", fmt::format("{} is built for musl, as on Alpine, and jlaunch needs glibc", home),
          "use a JDK and a base image with glibc, such as one from Debian, Ubuntu or Red Hat"};
}

bool select_vm(Jdk& jdk, std::string_view option) {
  if (const auto other = after_prefix(option, "-XXaltjvm=")) {
    jdk.libjvm = libjvm_of(jdk, *other);
    return true;
  }
  for (const Words& vm : known_vms(jdk)) {
    if (vm[0] != option) continue;
    if (vm[1] == "KNOWN") jdk.libjvm = libjvm_of(jdk, option.substr(1));
    if (vm[1] == "ALIASED_TO" && vm.size() > 2) jdk.libjvm = libjvm_of(jdk, vm[2].substr(1));
    return vm[1] != "ERROR";
  }
  return false;
}

}  // namespace jlaunch
