"""Fixtures and switches for the end-to-end tests. docs/testing.md shows their use."""

import pytest

from harness import jdks
from harness.cache import Unavailable
from harness.containers import open_store
from harness.launcher import BINARY, Launcher


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="also run the slow tests and repeats")


def pytest_generate_tests(metafunc):
    marker = metafunc.definition.get_closest_marker("jdks")
    if marker is None or "jdk" not in metafunc.fixturenames:
        return
    since, until = marker.kwargs.get("since", 0), marker.kwargs.get("until", float("inf"))
    slow = marker.kwargs.get("full", ())
    repeat = pytest.mark.full("a repeat on another JDK")
    chosen = [release for release in sorted({*(marker.args or jdks.releases()), *slow}) if since <= release <= until]
    parameters = [pytest.param(each, id=f"jdk{each}", marks=[repeat] if each in slow else []) for each in chosen]
    metafunc.parametrize("jdk", parameters, indirect=True)


def pytest_collection_modifyitems(config, items):
    if config.getoption("--full"):
        return
    for item in items:
        if marker := item.get_closest_marker("full"):
            item.add_marker(pytest.mark.skip(reason=f"needs --full: {marker.args[0] if marker.args else 'slow'}"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    try:
        return (yield)
    except Unavailable as reason:
        pytest.skip(str(reason))


pytest_runtest_setup = pytest_runtest_call


@pytest.fixture
def jdk(request):
    """The default JDK, or each one that the test's `jdks` marker names."""
    return jdks.find_jdk(request.param) if hasattr(request, "param") else jdks.default_jdk()


@pytest.fixture
def jlaunch(jdk, tmp_path):
    """Runs the real binary on `jdk`, in tmp_path."""
    assert BINARY.exists(), f"{BINARY} is not built"
    return Launcher(BINARY, jdk, tmp_path)


@pytest.fixture
def java(jdk, tmp_path):
    """Runs the `java` of `jdk`, in tmp_path."""
    return Launcher(jdk.java, jdk, tmp_path)


@pytest.fixture(scope="session")
def store():
    """Builds images and runs containers: a harness.containers.Store."""
    with open_store() as opened:
        yield opened


@pytest.fixture
def full(request):
    """Whether --full was given, for tests that scale their own repeats."""
    return request.config.getoption("--full")
