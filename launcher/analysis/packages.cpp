#include "packages.hpp"

#include <unordered_map>

#include "names.hpp"

namespace jlaunch {
namespace {

// The values inside a DER value that holds others.
std::vector<std::string_view> der_children(std::string_view content) {
  std::vector<std::string_view> children;
  for (ByteReader reader(content); !reader.done();) {
    reader.u1();
    const unsigned length = reader.u1();
    children.push_back(reader.take(length < 0x80 ? length : reader.number(length & 0x7FU)));
  }
  if (children.empty()) throw Malformed("it is empty");
  return children;
}

// The issuer and serial number of the certificate in a PKCS #7 block. OpenSSL's parser would triple the binary.
std::string signer_in(std::string_view block) try {
  const std::string_view content_info = der_children(block).front();
  const std::string_view signed_data = der_children(der_children(content_info).back()).front();
  const std::vector<std::string_view> signer = der_children(der_children(der_children(signed_data).back()).front());
  return std::string(signer.size() > 1 ? signer[1] : "");
} catch (const Malformed&) {
  return "signed";
}

std::string signers_in(const Source& source) {
  Words signers;
  for (const Resource& resource : source.resources()) {
    const std::string_view name = resource.name;
    if (package_of(name) != "META-INF" || !(name.ends_with(".RSA") || name.ends_with(".DSA") || name.ends_with(".EC")))
      continue;
    if (!source.find(std::string(name.substr(0, name.rfind('.'))) + ".SF")) continue;
    signers.push_back(signer_in(source.read(resource)));
  }
  std::ranges::sort(signers);
  return join(signers, "");
}

}  // namespace

bool PackageRules::seals(std::size_t entry, const Class& type) const {
  const Manifest& manifest = path_.source(entry).manifest();
  auto sealed = manifest.value("Sealed", std::string(type.package()) + "/");
  if (!sealed) sealed = manifest.value("Sealed");
  return !type.package().empty() && equals_ignoring_case(sealed.value_or(""), "true");
}

std::string PackageRules::signers_of(std::size_t entry, const Class& type) {
  const Source& source = path_.source(entry);
  const bool listed =
      std::ranges::any_of(split_any("SHA-256 SHA-384 SHA-512 SHA1 SHA-1"), [&](const std::string& digest) {
        return source.manifest().value(digest + "-Digest", type.supply->file_name).has_value();
      });
  if (!listed) return "";
  if (!signers_.contains(entry)) signers_[entry] = signers_in(source);
  return signers_[entry];
}

std::optional<Fault> PackageRules::clash(const Loader& loader, Class& first, Class& second) {
  if (first.entry == second.entry || first.entry == kNoEntry || second.entry == kNoEntry) return std::nullopt;
  const auto fault = [&](Problem problem, std::string_view why) {
    return Fault{.problem = problem,
                 .symbol = dotted(first.package()),
                 .cause = fmt::format("{} comes from {} and {} from {}, and {}", dotted(first.name),
                                      loader.place_of(first), dotted(second.name), loader.place_of(second), why),
                 .subject = &second,
                 .declarer = &first,
                 .moment = Moment::kLoading};
  };
  if (seals(first.entry, first) || seals(second.entry, second)) {
    return fault(Problem::kSealedPackage,
                 loader.place_of(seals(first.entry, first) ? first : second) + " seals the package");
  }
  if (signers_of(first.entry, first) != signers_of(second.entry, second))
    return fault(Problem::kSignedPackage, "their signers differ");
  return std::nullopt;
}

std::vector<Sighting> PackageRules::clashes(const Loader& loader, const Walk& walk) {
  std::vector<Sighting> found;
  std::unordered_map<std::string_view, std::vector<const Step*>> firsts;  // by package: one class of each jar
  for (std::uint32_t visit = 0; visit < walk.visits().size(); ++visit) {
    const Step& step = walk.visits()[visit];
    if (step.action != Action::kLoad || !step.type->usable()) continue;
    std::vector<const Step*>& earlier = firsts[step.type->package()];
    if (std::ranges::any_of(earlier, [&](const Step* other) { return other->type->entry == step.type->entry; }))
      continue;
    for (const Step* other : earlier) {
      auto fault = clash(loader, *other->type, *step.type);
      if (fault) found.push_back({std::move(*fault), step.reach.with(other->reach), visit});
    }
    earlier.push_back(&step);
  }
  return found;
}

}  // namespace jlaunch
