"""The demo, outside the checkout and in an environment that holds only what Windvane asks for."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.commands import Shell
from tests.support.shared import ROOT
from tests.support.studies import shop_model

UV = Path(sys.executable).with_name("uv")


def uv(*arguments):
    done = subprocess.run([UV, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def from_a_wheel(folder):
    uv("build", "--wheel", "--out-dir", folder, ROOT)
    (wheel,) = folder.glob("*.whl")
    return wheel.as_uri()


def from_git(_):
    if not (ROOT / ".git").exists():
        pytest.skip("this is no git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.fixture(params=[from_a_wheel, from_git])
def installed(request, tmp_path):
    environment = tmp_path / "environment"
    uv("venv", "--python", sys.executable, environment)
    wanted = f"windvane[local] @ {request.param(tmp_path)}"
    uv("pip", "install", "--python", environment, "--constraints", ROOT / "requirements.txt", wanted)
    return environment / "bin" / "windvane"


async def test_the_demo_runs(installed, tmp_path, upstream):
    upstream.reply = shop_model
    shell = Shell(tmp_path, WINDVANE_CONFIG=upstream.providers_file(tmp_path))
    await shell.run("demo", "--model", "lab/m", program=installed)
    content, credibility = (
        json.loads(shell.read(f"windvane-results/{kind}/result.json")) for kind in ("content", "credibility")
    )
    assert content["results"][0]["counts"]["graded"] == 10 * (5 + 5)
    assert len(credibility["results"]) == 3
    assert "<svg" in shell.read("windvane-results/credibility/report.html")
