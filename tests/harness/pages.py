"""The commands and samples in the manual's pages."""

import re

from harness.cache import ROOT
from harness.launcher import BINARY
from harness.process import run


def _fenced(text):
    return re.findall(r"^```(\w*)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def blocks(page, language):
    """The fenced blocks of one language in a page under docs/."""
    return [text for its_language, text in _fenced((ROOT / "docs" / page).read_text()) if its_language == language]


def code_blocks(page, heading):
    """The fenced blocks in one section of a page under docs/."""
    section = (ROOT / "docs" / page).read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return [text for _, text in _fenced(section)]


def run_commands(commands, jdk, folder):
    """Runs shell commands that call `jlaunch`, and asserts that each of them succeeds."""
    script = f'jlaunch() {{ "{BINARY}" "$@"; }}\n{commands}'
    return run(["bash", "-ec", script], cwd=folder, env=jdk.environment()).ok()
