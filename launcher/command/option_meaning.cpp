#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "jlaunch/base/glob.hpp"
#include "jlaunch/base/paths.hpp"
#include "jlaunch/command/options.hpp"
#include "jlaunch/command/overrides.hpp"

namespace jlaunch {
namespace {

// "MaxHeapSize" for -XX:MaxHeapSize=1g, "UseG1GC" for -XX:+UseG1GC.
std::optional<std::string> vm_flag_name(std::string_view option) {
  auto flag = after_prefix(option, "-XX:");
  if (!flag) return std::nullopt;
  if (flag->starts_with('+') || flag->starts_with('-')) flag->remove_prefix(1);
  return std::string(flag->substr(0, flag->find_first_of("=:")));
}

}  // namespace

std::string option_key(std::string_view option) {
  constexpr auto kCollectors =
      std::to_array({"-XX:+UseSerialGC", "-XX:+UseParallelGC", "-XX:+UseParallelOldGC", "-XX:+UseG1GC", "-XX:+UseZGC",
                     "-XX:+UseShenandoahGC", "-XX:+UseEpsilonGC", "-XX:+UseConcMarkSweepGC", "-XX:+UseParNewGC"});
  constexpr auto kShorthands = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"-Xmx", "MaxHeapSize"},
      {"-Xms", "InitialHeapSize"},
      {"-Xss", "ThreadStackSize"},
      {"-Xmn", "NewSize"},
      {"-Xshare:", "-Xshare"},
      {"-Xverify:", "-Xverify"},
      {"--module-path=", "--module-path"},
      {"--upgrade-module-path=", "--upgrade-module-path"},
  });
  if (matches_any_pattern(std::string(option), kCollectors)) return "the collector";
  if (option.starts_with("-XX:CompileCommand=")) return std::string(option);  // these add up
  if (auto flag = vm_flag_name(option)) return std::move(*flag);
  for (const auto& [prefix, key] : kShorthands) {
    if (option.starts_with(prefix)) return std::string(key);
  }
  if (option.starts_with("-D")) return std::string(option.substr(0, option.find('=')));
  const auto code = code_option(option);
  if (code && code->role == CodeRole::kNamedAgent) return "agent " + code->paths[0];
  if (code && (code->role == CodeRole::kJavaAgent || code->role == CodeRole::kNativeAgent)) {
    return "agent " + real_path(code->paths[0]);
  }
  if (code && code->prefix.starts_with("--patch-module=")) return code->prefix;
  return std::string(option);
}

std::vector<const Option*> overriding_options(const Words& weaker, const Options& stronger) {
  if (weaker.empty()) return {};
  std::map<std::string, const Option*> by_key;
  for (const Option& option : stronger) {
    by_key.emplace(option_key(option.text), &option);
    // Turning a collector off is no choice of one, but it does set that flag.
    if (option.text.starts_with("-XX:+")) by_key.emplace(option.text.substr(5), &option);
    if (option.text.starts_with("-XX:-")) by_key.emplace("-XX:+" + option.text.substr(5), &option);
  }
  std::vector<const Option*> rivals;
  for (const std::string& option : weaker) {
    auto found = by_key.find(option_key(option));
    if (found == by_key.end()) found = by_key.find(option);
    // The options after it need it, and a later one would not do.
    const bool unlocks = option.starts_with("-XX:+Unlock");
    rivals.push_back(found == by_key.end() || unlocks ? nullptr : found->second);
  }
  return rivals;
}

std::optional<std::string> property_value(const Options& options, std::string_view name) {
  const std::string prefix = fmt::format("-D{}=", name);
  std::optional<std::string> value;
  for (const Option& option : options) {
    if (const auto text = after_prefix(option.text, prefix)) value = *text;
    if (after_prefix(option.text, "-D") == name) value = "";
  }
  return value;
}

int multi_release_version(const Options& options, int release) {
  if (property_value(options, "jdk.util.jar.enableMultiRelease") == "false") return 8;
  const auto chosen = parse_integer(property_value(options, "jdk.util.jar.version").value_or(""));
  return chosen ? static_cast<int>(std::clamp<std::int64_t>(*chosen, 8, release)) : release;
}

bool is_inert_during_boot(std::string_view option) {
  constexpr auto kOptions = std::to_array({
      "-Xm[xsn]*",
      "-Xss*",
      "-Xint",
      "-Xrs",
      "-Xshare:*",
      "-Xlog:*",
      "-Xloggc:*",
      "-verbose*",
      "-[ed]a",
      "-[ed]a:*",
      "--add-opens=*",
      "--add-exports=*",
      "--add-reads=*",
      "--add-modules=*",
      "--enable-native-access=*",
      "--enable-preview",
      "--sun-misc-unsafe-memory-access=*",
      "-Djava.class.path=*",
      "-Djava.awt.headless=*",
      "-Djava.io.tmpdir=*",
      "-Djava.net.prefer*",
      "-Djava.security.egd=*",
      "-Djdk.reflect.*",
      "-Djdk.tls.*",
      "-Dsun.net.inetaddr.*",
      "-Dfile.encoding=UTF-8",
  });
  constexpr auto kFlags = std::to_array({
      "Use*GC",
      "*RAMPercentage",
      "*Size",
      "G1*",
      "*GCThreads",
      "MaxGCPauseMillis",
      "ActiveProcessorCount",
      "Tier*",
      "*OnOutOfMemoryError",
      "HeapDumpPath",
      "ErrorFile",
      "UseContainerSupport",
      "UseStringDeduplication",
      "UsePerfData",
      "UseCompressed*",
      "UseCompactObjectHeaders",
      "AlwaysPreTouch",
      "OmitStackTraceInFastThrow",
      "*ExplicitGC*",
      "IgnoreUnrecognizedVMOptions",
      "Unlock*VMOptions",
      "NativeMemoryTracking",
  });
  // The JDK reads only its own properties while it boots. An encoding can name a charset that a provider supplies.
  constexpr auto kJdkProperties = std::to_array(
      {"-Djava.*", "-Djavax.*", "-Djdk.*", "-Dsun.*", "-Dcom.sun.*", "-Djvmci.*", "-Dgraal.*", "-D*.encoding=*"});
  const std::string text(option);
  if (matches_any_pattern(text, kOptions)) return true;
  if (const auto flag = vm_flag_name(option)) return matches_any_pattern(*flag, kFlags);
  return option.starts_with("-D") && !matches_any_pattern(text, kJdkProperties);
}

}  // namespace jlaunch
