"""Real class paths that failed for someone (tests/fixtures/failures), for tests and benchmarks."""

import functools
from dataclasses import dataclass, field

import tomllib

from harness.cache import FIXTURES
from harness.jars import write_jar
from harness.javac import compile_java
from harness.maven import maven_jars


@dataclass(frozen=True)
class Failure:
    name: str
    cause: str
    jdk: int
    failing: list
    fixed: list
    thrown: str
    trigger: str  # the source of Main
    symbol: str = ""
    warning: str = ""
    resources: dict = field(default_factory=dict)
    trigger_comes_last: bool = False

    @property
    def order_mends_it(self):
        return bool(self.symbol) and sorted(self.failing) == sorted(self.fixed)

    def paths(self, folder):
        """Writes FOLDER/app.jar, and returns the failing and the fixed class path, as lists of jars."""
        failing, fixed = ([_jars()[each] for each in path] for path in (self.failing, self.fixed))
        own = write_jar(folder / "app.jar", compile_java(self.trigger, against=fixed), self.resources)
        return [*failing, own] if self.trigger_comes_last else [own, *failing], [own, *fixed]


@functools.cache
def failures():
    cases = tomllib.loads((FIXTURES / "failures" / "cases.toml").read_text())
    return [Failure(name, **case) for name, case in cases.items()]


@functools.cache
def _jars():
    coordinates = sorted({each for case in failures() for each in case.failing + case.fixed})
    return dict(zip(coordinates, maven_jars(*coordinates), strict=True))
