"""docs/check.md and docs/trace.md say what jlaunch does."""

import re

import pytest
from report_samples import PATH, with_warning

from harness.cache import ROOT
from harness.jars import write_files
from harness.launcher import BINARY
from harness.process import run
from harness.reports import json_report, sarif_run


def blocks(page, language):
    fenced = re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.DOTALL | re.MULTILINE)
    return [text for its_language, text in fenced if its_language == language]


@pytest.fixture
def run_page(jdk, tmp_path):
    def run_commands(page):
        with_warning(tmp_path)
        script = f'jlaunch() {{ "{BINARY}" "$@"; }}\n' + "".join(blocks(page, "sh"))
        return run(["bash", "-ec", script], cwd=tmp_path, env=jdk.environment()).ok()

    return run_commands


def test_the_commands_of_the_check_page(run_page, jlaunch, tmp_path):
    run_page("check.md")
    assert json_report((tmp_path / "report.json").read_text())["summary"]["accepted"] == 1
    assert sarif_run((tmp_path / "report.sarif").read_text())["results"] == []
    assert (tmp_path / "report.html").read_text().startswith("<!doctype html>")
    [acceptance] = blocks("check.md", "toml")
    write_files(tmp_path, {"jlaunch.toml": acceptance.replace("com.sun.jna", "lib")})
    jlaunch("--check", "-cp", "app.jar", PATH[-1]).ok("1 accepted")


def test_the_commands_of_the_trace_page(run_page, tmp_path):
    run_page("trace.md").ok("1 jar supplied no class", "libs/old.jar")
    [shown] = blocks("trace.md", "")
    written = (tmp_path / "run.trace").read_text().splitlines()
    assert [line for line in written if line in shown.splitlines()] == shown.splitlines()
