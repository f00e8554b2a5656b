"""What the tests of the engine share."""

import json
from dataclasses import dataclass

import pytest

from harness.launcher import class_path


@dataclass(frozen=True)
class Checked:
    findings: list

    def of(self, severity):
        return [finding for finding in self.findings if finding["severity"] == severity]

    def clean(self):
        __tracebackhide__ = True
        assert not self.of("error"), json.dumps(self.of("error"), indent=1)
        return self

    def one(self, severity, kind, *words):
        """The only finding of that severity and kind, which must hold each of the words."""
        __tracebackhide__ = True
        found = [finding for finding in self.of(severity) if finding["kind"] == kind]
        assert len(found) == 1, f"expected one {severity}[{kind}] in {json.dumps(self.findings, indent=1)}"
        for word in words:
            assert word in json.dumps(found[0], ensure_ascii=False), json.dumps(found[0], indent=1)
        return found[0]

    def error(self, kind, *words):
        """The only error."""
        __tracebackhide__ = True
        assert len(self.of("error")) == 1, json.dumps(self.findings, indent=1)
        return self.one("error", kind, *words)


@pytest.fixture
def check(jlaunch):
    """Runs --check. A list among the words stands for -cp and a class path."""

    def run(*words, **options):
        spelled = [
            part for word in words for part in (["-cp", class_path(*word)] if isinstance(word, list) else [word])
        ]
        result = jlaunch("--check", "--format", "json", *spelled, **options)
        assert result.status in (0, 1), repr(result)
        checked = Checked(json.loads(result.stdout)["findings"])
        result.expect(1 if checked.of("error") else 0)
        return checked

    return run
