"""What the command does to a folder that holds other files, and to a pipe that closes."""

import asyncio
import os

import pytest

from tests.support.commands import Shell
from tests.support.processes import WINDVANE
from windvane.cli.outputs import prepare_folder
from windvane_api import ProblemError

FILES = ("result.json", "report.html", "junit.xml", "summary.md")


@pytest.fixture
def shell(tmp_path):
    shell = Shell(tmp_path)
    shell.write("answers.csv", "question,expected,answer\nOne and one?,2,2\n")
    return shell


async def test_only_what_windvane_wrote_is_replaced(shell):
    await shell.run("score", "answers.csv", "--out", ".")
    own = {name: shell.read(name) for name in FILES}
    shell.write("summary.md", "## Our notes\n")
    refused = await shell.run("score", "answers.csv", "--out", ".", status=2)
    assert "summary.md: Windvane did not write this" in refused.stderr
    assert {name: shell.read(name) for name in FILES} == own | {"summary.md": "## Our notes\n"}

    others = [(name, "Ours.") for name in FILES]
    others += [("summary.md", own["summary.md"] + "Ours."), ("summary.md", "Ours." + own["summary.md"])]
    for name, content in others:
        for each in FILES:
            shell.write(each, content if each == name else own[each])
        with pytest.raises(ProblemError, match=name):
            prepare_folder(shell.folder)

    for summary in (own["summary.md"], own["summary.md"].partition("\n<!--")[0]):  # Also an older version's.
        for name, content in (own | {"summary.md": summary}).items():
            shell.write(name, content)
        prepare_folder(shell.folder)
        assert not any((shell.folder / name).exists() for name in FILES)


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["score", "answers.csv", "--study", "rules.yaml"], 0),
        (["score", "answers.csv", "wrong.csv", "--study", "rules.yaml", "--json"], 1),
        (["--help"], 0),
        (["--no-such-flag"], 2),
    ],
)
async def test_a_closed_pipe_does_not_change_the_exit_status(shell, arguments, status):
    rule = {"metric": "accuracy", "at_least": 1, "decide_by": "value"}
    shell.write("rules.yaml", {"analysis": {"rules": [rule]}})
    shell.write("wrong.csv", "question,expected,answer\nOne and one?,2,3\n")
    reader, writer = os.pipe()
    os.close(reader)
    process = await asyncio.create_subprocess_exec(
        WINDVANE, *arguments, cwd=shell.folder, env=shell.env, stdout=writer, stderr=writer
    )
    os.close(writer)
    assert await process.wait() == status
