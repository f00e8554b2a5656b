#include "handover.hpp"

#include <cstdlib>

#include "jlaunch/base/environment.hpp"
#include "jlaunch/base/error.hpp"
#include "jlaunch/base/paths.hpp"
#include "jlaunch/base/process.hpp"
#include "jlaunch/report/console.hpp"

namespace jlaunch {
namespace {

bool shows_splash(const Plan& plan) {
  if (plan.command.splash) return true;
  if (plan.vm.main.kind != MainKind::kJar || !nonempty_variable("DISPLAY")) return false;
  // With -jar, `java` could not be given the rest of a longer class path.
  return plan.class_path && plan.class_path->elements.size() == 1 &&
         Source::open(plan.vm.main.name, plan.jdk.release)->manifest().value("SplashScreen-Image");
}

bool runs_application(const Plan& plan) {
  return plan.vm.main.kind != MainKind::kNone;
}

Words planned_words(const Plan& plan) {
  const VmLaunch& vm = plan.vm;
  Words words = plan.command.vm_choices;
  if (plan.lock && !plan.class_path) words.emplace_back("-Djava.class.path=");  // or `java` would read CLASSPATH
  append(words, vm.options);
  if (plan.command.splash) words.push_back(*plan.command.splash);
  if (vm.actions.show_settings) words.push_back(*vm.actions.show_settings);
  if (vm.actions.print_version) words.emplace_back(vm.actions.version_to_stdout ? "--show-version" : "-showversion");
  if (vm.actions.dry_run) words.emplace_back("--dry-run");
  if (vm.main.kind == MainKind::kJar) words.emplace_back("-jar");
  if (vm.main.kind == MainKind::kModule) words.emplace_back("-m");
  // Unescaped, `java` would take it for an argument file that nobody has checked.
  words.push_back(vm.main.name.starts_with('@') && plan.jdk.release > 8 ? "@" + vm.main.name : vm.main.name);
  append(words, vm.arguments);
  return words;
}

std::string real_java(const Jdk& jdk) {
  if (real_path(jdk.java) != own_executable()) return jdk.java;
  throw Error("no-jdk", fmt::format("this command needs the real `java`, but {} is jlaunch", jdk.java),
              "restore that file, and make a stand-in for the JDK with `jlaunch --shim DIR`");
}

}  // namespace

bool needs_real_java(const Plan& plan) {
  return runs_application(plan) ? shows_splash(plan) : !plan.vm.actions.exit_after_version;
}

void hand_over(const CommandLine& line, const Plan& plan) {
  Words command = {real_java(plan.jdk)};
  if (runs_application(plan)) {
    for (const std::string& notice : plan.command.notices) say_as_java(notice);
    unsetenv("JDK_JAVA_OPTIONS");  // its options are among the planned ones
    append(command, planned_words(plan));
  } else {
    if (plan.lock && plan.class_path) append(command, {"-cp", class_path_text(*plan.class_path)});
    append(command, line.own_variable_words);
    append(command, line.unexpanded);
  }
  exec_program(command);
}

void hand_over_mistake(const CommandLine& line) {
  if (named_lock(line) || environment_variable("JLAUNCH_LOCK_SHA256") || nonempty_variable("JLAUNCH_OPTS")) return;
  Words command = {real_java(find_jdk(line.flags.value("--java-home"), line.program_name))};
  append(command, line.unexpanded);
  exec_program(command);
}

}  // namespace jlaunch
