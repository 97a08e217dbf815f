"""Every platform that the README names has wheels of all that `make` installs. This asks PyPI."""

import os
import subprocess
import sys

import pytest

from tests.support.shared import ROOT

PLATFORMS = ("x86_64-manylinux_2_28", "aarch64-manylinux_2_28", "aarch64-apple-darwin")


def test_the_readme_names_these_platforms():
    assert (
        "on Linux (x86-64 or Arm) or macOS 14 or later (Apple silicon):" in (ROOT / "README.md").read_text()
    )


@pytest.mark.parametrize("platform", PLATFORMS)
def test_the_pinned_versions_resolve_without_a_compiler(platform):
    command = [sys.executable, "-m", "uv", "pip", "compile", "--only-binary=:all:", "requirements.txt"]
    resolved = subprocess.run(
        [*command, f"--python-platform={platform}", "--python-version=3.11"],
        cwd=ROOT,
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"},
        capture_output=True,
        text=True,
    )
    assert resolved.returncode == 0, resolved.stderr
    assert "text2num==" in resolved.stdout
