"""docs/check.md and docs/trace.md say what jlaunch does."""

import pytest
from report_samples import PATH, with_warning

from harness.jars import write_files
from harness.pages import blocks, run_commands
from harness.reports import json_report, sarif_run


@pytest.fixture
def run_page(jdk, tmp_path):
    with_warning(tmp_path)
    return lambda page: run_commands("".join(blocks(page, "sh")), jdk, tmp_path)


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
