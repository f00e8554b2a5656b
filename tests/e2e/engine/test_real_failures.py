"""Class paths that failed for someone, with the real jars. The JVM confirms each before the checker is asked."""

import json

import pytest

from harness.failures import failures
from harness.launcher import class_path


def cases(chosen):
    return pytest.mark.parametrize(
        ("case", "jdk"), [pytest.param(case, case.jdk, id=case.name) for case in chosen], indirect=["jdk"]
    )


@cases(failures())
def test_the_failing_path_is_reported_and_the_fixed_one_is_not(java, check, tmp_path, case):
    failing, fixed = case.paths(tmp_path)
    java("-cp", class_path(*failing), "Main").expect(1, case.thrown)
    java("-cp", class_path(*fixed), "Main").ok()

    found = check(failing, "Main")
    if case.warning:
        found.one("warning", case.warning)
    else:
        naming = [error["throws"] for error in found.of("error") if case.symbol in json.dumps(error)]
        assert case.thrown in naming, json.dumps(found.of("error"), indent=1)
    check(fixed, "Main").clean()


@cases([case for case in failures() if case.order_mends_it])
def test_a_wildcard_that_sorts_badly_is_refused_and_lock_finds_an_order_that_runs(jlaunch, tmp_path, case):
    (_, *failing), _ = case.paths(tmp_path)
    (tmp_path / "libs").mkdir()
    for position, jar in enumerate(failing):
        (tmp_path / "libs" / f"{position}-{jar.name}").symlink_to(jar)
    jlaunch("-cp", "app.jar:libs/*", "Main").refused("jlaunch --lock")
    jlaunch("--lock", "-cp", "app.jar:libs/*", "Main").ok()
    jlaunch().ok()
