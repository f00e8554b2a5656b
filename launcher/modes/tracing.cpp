#include "tracing.hpp"

#include "jlaunch/analysis/unpacking.hpp"
#include "jlaunch/base/paths.hpp"
#include "jlaunch/classpath/class_files.hpp"
#include "jlaunch/classpath/name_index.hpp"
#include "jlaunch/inspect/class_trace.hpp"
#include "jlaunch/report/console.hpp"

namespace jlaunch {

void add_class_trace(const CommandLine& line, const Plan& plan, VmHooks& hooks) {
  const auto file = line.flags.value("--trace-classes");
  if (!file) return;
  const TraceSteps steps =
      prepare_class_trace({.file = *file,
                           .open_class_path = [&plan] { return unpack(application_of(plan)).application.class_path; },
                           .warn = [](const std::string& message) { say(Severity::kWarning, message); }});
  hooks.during_boot = [earlier = hooks.during_boot, index = steps.during_boot] {
    if (earlier) earlier();
    index();
  };
  hooks.before_main.insert(hooks.before_main.begin(), steps.before_main);
}

Words traced_classes(const Flags& flags) {
  Words classes;
  for (const std::string& file : flags.values("--trace")) append(classes, read_traced_classes(file));
  return classes;
}

Section unused_jars(const ClassPath& class_path, const Words& traced) {
  const NameIndex index(class_path, Directories::kWalked);
  std::vector<bool> used(class_path.entries.size());
  for (const std::string& name : traced) {
    if (const auto copy = index.winner(class_file_of(name))) used[copy->entry] = true;
  }
  Section section{.id = "unused_jars", .columns = {"jar", "classes"}};
  for (std::size_t entry = 0; entry < used.size(); ++entry) {
    const auto classes = static_cast<std::int64_t>(class_count(class_path.source(entry)));
    if (!used[entry] && classes > 0)
      section.rows.push_back({.cells = {shown_path(class_path.source(entry).path()), classes}});
  }
  section.title = fmt::format("{} supplied no class in the trace", counted(section.rows.size(), "jar"));
  return section;
}

}  // namespace jlaunch
