#include "jlaunch/command/options.hpp"

#include <doctest/doctest.h>

#include "jlaunch/command/command_line.hpp"

namespace jlaunch {

TEST_CASE("options that replace each other share a key") {
  CHECK(option_key("-Xmx1g") == option_key("-XX:MaxHeapSize=2g"));
  CHECK(option_key("-XX:+UseG1GC") == option_key("-XX:+UseZGC"));
  CHECK(option_key("-XX:+AlwaysPreTouch") == option_key("-XX:-AlwaysPreTouch"));
  CHECK(option_key("-agentlib:jdwp=server=y") == option_key("-Xrunjdwp:server=n"));
  CHECK(option_key("-Da=1") != option_key("-Dab=1"));
  CHECK(option_key("--add-opens=a/b=ALL-UNNAMED") != option_key("--add-opens=a/c=ALL-UNNAMED"));
}

TEST_CASE("only the paths in an option are mapped") {
  const auto moved = [](const std::string& option) {
    return map_code_paths(option, [](const std::string& path) { return "/app/" + path; });
  };
  CHECK(moved("-javaagent:a.jar=config=b.yaml") == "-javaagent:/app/a.jar=config=b.yaml");
  CHECK(moved("--patch-module=m=a:b") == "--patch-module=m=/app/a:/app/b");
  CHECK(moved("-agentlib:jdwp=server=y") == "-agentlib:jdwp=server=y");
  CHECK(moved("-Dfile=a.jar") == "-Dfile=a.jar");
}

TEST_CASE("an option that is not known to be inert waits for the hashes") {
  for (const char* inert : {"-Xmx1g", "-XX:+UseG1GC", "-XX:MaxRAMPercentage=75", "-Dspring.profiles.active=x"}) {
    CHECK_MESSAGE(is_inert_during_boot(inert), inert);
  }
  for (const char* active : {"-javaagent:a.jar", "-Djava.system.class.loader=C", "-Dcom.sun.management.jmxremote",
                             "-XX:StartFlightRecording", "-XX:+SomeFutureFlag", "--module-path=mods"}) {
    CHECK_FALSE_MESSAGE(is_inert_during_boot(active), active);
  }
}

TEST_CASE("jlaunch's flags end where the application's words begin") {
  const CommandLine named = read_command_line({"jlaunch", "--lockfile=a", "-cp", "x", "Main", "--check", "--"});
  CHECK(named.flags.mode() == Mode::kLaunch);
  CHECK(named.java_words == Words{"-cp", "x", "Main"});
  CHECK(named.arguments == Words{"--check", "--"});

  const CommandLine locked = read_command_line({"jlaunch", "-Xmx1g", "--", "--help"});
  CHECK(locked.dashes);
  CHECK(locked.java_words == Words{"-Xmx1g"});
  CHECK(locked.arguments == Words{"--help"});
}

}  // namespace jlaunch
