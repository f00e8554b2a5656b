from harness.cache import ROOT
from harness.launcher import BINARY
from harness.process import run


def test_the_demo_shows_the_bug_and_the_cure(jdk):
    result = run([ROOT / "packaging" / "demo"], env=jdk.environment({"JLAUNCH_BINARY": BINARY}))
    result.ok("java.lang.NoSuchMethodError", "analytics-all.jar", "exit status 78")
    assert result.stdout.count("Hello, world!") == 3
