// The part of Examination that tells errors from what healthy applications are full of.
#include "examination.hpp"
#include "names.hpp"

namespace jlaunch {
namespace {

bool is_package_clash(Problem problem) {
  return problem == Problem::kSealedPackage || problem == Problem::kSignedPackage;
}

// What a library may well leave out on purpose, or have only for other surroundings.
bool is_absence(const Fault& fault) {
  return fault.problem == Problem::kMissingClass || fault.problem == Problem::kNameNotFound ||
         fault.problem == Problem::kEncapsulated || fault.problem == Problem::kTooNew || is_package_clash(fault.problem) ||
         (fault.subject->in_jdk && !contains(fault.cause, "return type"));
}

bool is_caught(const Sighting& sighting) {
  const Fault& fault = sighting.fault;
  const bool jdk_lacks = fault.problem == Problem::kTooNew || (fault.subject->entry == kNoEntry && has_jdk_like_name(fault.subject->name));
  const Errors error = error_of(fault.problem);
  return (sighting.reach.caught & error) == error || (jdk_lacks && (sighting.reach.caught & kJdkLacks) != 0);
}

}  // namespace

Symptom Examination::judge(Sighting sighting) {
  Symptom symptom{.sighting = std::move(sighting)};
  const Fault& fault = symptom.sighting.fault;
  const Reach& reach = symptom.sighting.reach;
  if (symptom.sighting.visit == kNoVisit) {
    symptom.excuse = "nothing is seen to reach it";
  } else if (is_caught(symptom.sighting)) {
    symptom.excuse = "a handler or probe guards it";
  } else if (is_absence(fault)) {
    symptom.excuse = excuse_for_absence(symptom);
  } else if (reach.doubt > doubts::kMostForMismatch) {
    symptom.excuse = "the path to it is only a guess";
  }
  if (symptom.excuse.empty()) return symptom;
  // A damaged file is never meant, and which classes of a package load is hard to foresee.
  const bool worrying = fault.problem == Problem::kDamaged || fault.problem == Problem::kCircular ||
                        fault.problem == Problem::kTooDeep || (is_package_clash(fault.problem) && !is_caught(symptom.sighting));
  symptom.severity = worrying ? Severity::kWarning : Severity::kNote;
  return symptom;
}

std::string_view Examination::excuse_for_absence(Symptom& symptom) {
  const Fault& fault = symptom.sighting.fault;
  const Reach& reach = symptom.sighting.reach;
  const std::string_view far = reach.doubt > doubts::kMostForAbsence ? "the path to it is only a guess" : "";
  if (fault.problem != Problem::kMissingClass) return far;
  const Rules& rules = loader_.catalog().rules();
  const std::string& name = fault.subject->name;
  if (plan_.in_container && starts_with_any(name, rules.container_packages)) return "the server supplies it";
  const Class* needer = needer_of(fault);
  if (needer == nullptr) return far;
  const bool own = own_.owns(*needer);
  const Need need = declarations_.need(needer->entry, name);
  symptom.supplier = need.artifact;
  // Whatever a library declares, it cannot do without what it uses on the one path that it is called on.
  if (reach.doubt == 0 && (!own || !reach.branched)) return "";
  if (need.optional) return "its user declares it optional";
  if (own) return far;
  if (walk_.probes_for(library_of(name))) return "a probe asks for its library, so it is optional";
  if (starts_with_any(name, rules.optional_packages)) return "libraries use it only where it is present";
  return far;
}

}  // namespace jlaunch
