import json

import pytest

from harness.redeploy import server_words, write_application


@pytest.fixture
def small_app(tmp_path):
    """app.jar with a few classes, for tests in which its size does not matter."""
    return write_application(tmp_path / "app.jar", 3)


@pytest.fixture
def leaks(jlaunch, tmp_path):
    """Runs the server through some steps, and returns the JSON report that it left at exit."""

    def report(*steps, options=()):
        cheap = ["-XX:TieredStopAtLevel=1", *options]
        jlaunch("--leaks=report.json", "--format=json", *cheap, *server_words(*steps)).ok()
        return json.loads((tmp_path / "report.json").read_text())

    return report
