"""A small study of each kind on the real 135M model, with the embedded PostgreSQL."""

import json

import pytest

from tests.support.commands import Shell
from tests.support.studies import content_study, credibility_study

MODEL = "local/smollm2-135m"


@pytest.fixture
def shell(tmp_path, local_models):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "models").symlink_to(local_models)
    return Shell(tmp_path, WINDVANE_LOCAL_THREADS=1)


async def test_it_reads_answers_from_a_document(shell):
    shell.write("study.yaml", content_study(models=[MODEL], params={"temperature": 0, "max_tokens": 30}))
    result = json.loads((await shell.run("run", "study.yaml", "--json")).stdout)
    (scores,) = result["results"]
    assert scores["counts"]["graded"] == 6
    assert scores["accuracy"]["value"] > 0
    assert scores["agreement"]["value"] == 1  # At temperature 0, repeats are the same.

    listed = json.loads((await shell.run("runs", "list", "--json")).stdout)
    assert [run["id"] for run in listed] == [result["run"]["id"]]
    assert not (shell.folder / "home/postgres/data/postmaster.pid").exists()


async def test_the_guided_readout_draws_an_outcome_from_it(shell):
    design = {"kind": "credibility", "manipulations": ["baseline"], "conditions": ["UC", "UI"], "trials": 2}
    shell.write("study.yaml", credibility_study(models=[MODEL], design=design, params={"temperature": 0}))
    (scores,) = json.loads((await shell.run("run", "study.yaml", "--json")).stdout)["results"]
    assert [cell["coded"] for cell in scores["cells"]] == [2, 2]
