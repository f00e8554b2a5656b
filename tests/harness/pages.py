"""The commands and samples in the manual's pages."""

import re

from harness.cache import ROOT
from harness.launcher import BINARY
from harness.process import run


def blocks(page, language):
    """The fenced blocks of one language in a page under docs/."""
    fenced = re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.DOTALL | re.MULTILINE)
    return [text for its_language, text in fenced if its_language == language]


def run_commands(commands, jdk, folder):
    """Runs shell commands that call `jlaunch`, and asserts that each of them succeeds."""
    script = f'jlaunch() {{ "{BINARY}" "$@"; }}\n{commands}'
    return run(["bash", "-ec", script], cwd=folder, env=jdk.environment()).ok()
