import pytest

from harness.jdks import default_jdk
from harness.launcher import BINARY, Launcher
from harness.projects import gradle, run_tool, tool_variables


@pytest.fixture(scope="session")
def with_tools():
    """Runs jlaunch in a folder, where it can find Maven and the given programs, and they can download."""

    def call(folder, *words, programs=(), env=None):
        variables = {**tool_variables(*programs), **(env or {})}
        return Launcher(BINARY, default_jdk(), folder)(*words, env=variables, inherit=True, timeout=900)

    return call


@pytest.fixture(scope="module")
def gradle_program(tmp_path_factory):
    """Gradle, whose daemon serves a module's tests and then stops."""
    yield gradle()
    run_tool(gradle(), "--stop", cwd=tmp_path_factory.getbasetemp())
