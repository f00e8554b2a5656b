import shutil

import pytest

from harness.launcher import BINARY, Launcher
from harness.training import TRAIN, trainee_jar


@pytest.fixture
def locked(jlaunch, tmp_path):
    """tmp_path, with app.jar and an untrained lock."""
    trainee_jar(tmp_path / "app.jar")
    jlaunch("--lock", "-cp", "app.jar", "Trainee").ok()
    return tmp_path


@pytest.fixture(scope="session")
def trainings():
    return {}


@pytest.fixture
def trained(jdk, trainings, tmp_path_factory):
    """A Launcher in a folder with app.jar and a trained lock. Each JDK is trained once, and each test gets a copy."""
    if jdk not in trainings:
        original = tmp_path_factory.mktemp("trained")
        launcher = Launcher(BINARY, jdk, original / "app")
        trainee_jar(launcher.cwd / "app.jar")
        launcher("--lock", "-cp", "app.jar", "Trainee").ok()
        launcher(*TRAIN).ok()
        launcher.cwd.rename(original / "kept")
        trainings[jdk] = launcher
    launcher = trainings[jdk]
    shutil.copytree(launcher.cwd.with_name("kept"), launcher.cwd)
    yield launcher
    shutil.rmtree(launcher.cwd, ignore_errors=True)
