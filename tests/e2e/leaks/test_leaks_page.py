"""docs/leaks.md says what jlaunch does."""

import json
import re
import shlex

import pytest

from harness.cache import ROOT
from harness.javac import compile_fixture
from harness.pages import blocks
from harness.redeploy import write_application

PAGE = (ROOT / "docs" / "leaks.md").read_text()


def without_figures(text):
    return re.sub(r" *\d+", " N", text)


@pytest.mark.jdks(17)
def test_the_commands_run_as_shown(jlaunch, tmp_path):
    (tmp_path / "server").symlink_to(compile_fixture("leak-server"))
    write_application(tmp_path / "app.jar")
    leaking, guarding = (shlex.split(line)[1:] for line in blocks("leaks.md", "sh"))
    [shown] = (text for text in blocks("leaks.md", "") if text.startswith("Class loaders\n"))
    assert without_figures(jlaunch(*leaking).ok().stderr) == without_figures(shown)
    jlaunch(*guarding).ok()
    assert json.loads((tmp_path / "leaks.sarif").read_text())["runs"][0]["results"] == []


def test_every_kind_of_root_is_listed():
    kinds = re.findall(r'^kind = "(.*)"', (ROOT / "config" / "leaks.toml").read_text(), re.MULTILINE)
    assert sorted(re.findall(r"^\| `leak-([a-z-]+)` \|", PAGE, re.MULTILINE)) == sorted(kinds)
