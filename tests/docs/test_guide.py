"""The guide's commands, typed into one shell."""

import json
import re
import sys
from pathlib import Path

from tests.docs.test_examples import GUIDE, blocks, is_run
from tests.support.commands import Shell
from tests.support.upstream import prompt_of
from windvane.chassis.server import listen
from windvane.formats.questions import read_question_table

FACTS = {
    "A password reset link stays valid for 15 minutes.": ("How long is a reset link valid?", "15 minutes"),
    "Our carrier is Nordpost.": ("Who is the carrier?", "Nordpost"),
    "Express delivery costs 12 euros.": ("What does express delivery cost?", "12 euros"),
}


def writer(body):
    known = [(quote, *fact) for quote, fact in FACTS.items() if quote in prompt_of(body)]
    return "\n".join("Quote: {}\nQuestion: {}\nAnswer: {}".format(*each) for each in known) or "No idea."


async def test_the_guide_leads_from_a_folder_to_a_gate_that_blames_the_right_half(
    tmp_path, database_url, upstream
):
    upstream.reply = writer
    shell = Shell(tmp_path, WINDVANE_DATABASE_URL=database_url, **upstream.stands_in_for_all(tmp_path))
    shell.env["PATH"] = f"{Path(sys.executable).parent}:{shell.env['PATH']}"
    with listen("127.0.0.1", 0) as free:
        port = free.getsockname()[1]
    first, *others = (block.text for block in blocks(GUIDE) if is_run(block))
    own_port = f"sed -i.old s/8765/{port}/ providers.yaml\ntrap 'kill $(jobs -p) 2> /dev/null || true' EXIT\n"
    done = await shell.run("-euo", "pipefail", "-c", "".join([first, own_port, *others]), program="bash")

    folder = tmp_path / "examples/help-centre"
    drafted = read_question_table((folder / "drafted.csv").read_bytes()).questions
    assert drafted[0].evidence_source == "account.txt, p. 1"
    assert re.findall(r"Exit status (\d)", done.stdout) == ["1", "1"]
    [promised] = (block.text for block in blocks(GUIDE) if block.language == "text")
    for name, sentence in zip(("bad-search", "bad-reading"), promised.splitlines(), strict=True):
        assert sentence in (folder / name / "summary.md").read_text()
    assert json.loads((folder / "windvane-results/result.json").read_text())["gate"]["verdict"] == "pass"
