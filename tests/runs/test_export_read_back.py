"""A run's CSV export, scored again."""

import csv
import io

import msgspec
import pytest

from tests.support.runs import error, number_in, study
from windvane.cli.inputs.score_request import gather_request
from windvane_api import AsyncClient


async def scored(runs, path, rows):
    file = io.StringIO()
    writer = csv.DictWriter(file, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    path.write_text(file.getvalue())
    async with AsyncClient(str(runs.http.base_url)) as client:
        result = await client.score_content(await gather_request([path], None, client))
    return msgspec.to_builtins(result.results[0])


async def test_an_export_gives_the_figures_of_its_run(runs, upstream, tmp_path):
    upstream.reply = lambda body: ["=1000", "1001", "It is 7.", error(400, "No.")][number_in(body)]
    run = await runs.finish(study(4, repeats=2))
    export = await runs.http.get(f"/v1/runs/{run['id']}/export", params={"format": "csv"})
    rows = list(csv.DictReader(io.StringIO(export.text, newline="")))
    again = await scored(runs, tmp_path / "answers.csv", rows)
    assert again["accuracy"]["value"] == pytest.approx(2 / 3)
    assert (again["agreement"]["value"], again["counts"]["failed"]) == (1, 2)

    without_marks = [{name: cell for name, cell in row.items() if name != "marks"} for row in rows]
    assert (await scored(runs, tmp_path / "older.csv", without_marks))["accuracy"]["value"] == pytest.approx(
        2 / 3
    )
    corrected = [row | {"correct": "FALSE"} if row["question"] == "q1" else row for row in rows]
    assert (await scored(runs, tmp_path / "edited.csv", corrected))["accuracy"]["value"] == pytest.approx(
        1 / 3
    )
