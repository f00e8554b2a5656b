#include "jlaunch/classpath/manifest.hpp"

#include <doctest/doctest.h>

#include "jlaunch/classpath/class_path.hpp"

namespace jlaunch {

TEST_CASE("a manifest joins lines, ignores case, and lets the last header win") {
  const Manifest manifest =
      Manifest::parse("Class-Path: x\r\nclass-path: a.j\r\n ar\rSealed: true\n\nName: p/\nSealed: false\n");
  CHECK(manifest.fault().empty());
  CHECK(manifest.value("CLASS-PATH") == "a.jar");
  CHECK(manifest.value("Sealed") == "true");
  CHECK(manifest.value("Sealed", "p/") == "false");
}

TEST_CASE("a header without a final line end is ignored") {
  CHECK_FALSE(Manifest::parse("A: 1\nMain-Class: B").value("Main-Class"));
  CHECK_FALSE(Manifest::parse("A: 1\nMain-Class: B\n C").value("Main-Class"));
}

TEST_CASE("a manifest's fault is named") {
  CHECK(Manifest::parse("A: 1\nB:2\n").fault() == "line 2 is not of the form 'Name: value'");
  CHECK(Manifest::parse("\xEF\xBB\xBFManifest-Version: 1.0\n").fault() == "it starts with a byte-order mark");
  CHECK(Manifest::parse("A: " + std::string(600, 'x') + "\n").fault() == "line 1 is too long");
  CHECK(Manifest::parse("A: 1\n\nB: 2\n").fault() == "line 3 starts a section without 'Name:'");
}

TEST_CASE("a manifest's links are URLs") {
  CHECK(resolve_link("/app/lib/a.jar", "../b%20c.jar") == "/app/b c.jar");
  CHECK(resolve_link("/app/lib/a.jar", "file:///opt/b.jar") == "/opt/b.jar");
  CHECK(resolve_link("/app/lib/a.jar", ".") == "/app/lib/");
  CHECK(resolve_link("/app/lib/a.jar", "b%41") == "/app/lib/bA");
  CHECK_FALSE(resolve_link("/app/lib/a.jar", "https://example.invalid/b.jar"));
}

}  // namespace jlaunch
