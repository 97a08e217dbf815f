"""The manipulation `image`, from its trials to the report."""

import re
from base64 import b64decode
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from tests.support.runs import error
from tests.support.trackers import trials_of
from windvane.prompts.credibility import pictures
from windvane_api.problems import ProblemError

DESIGN = {"kind": "credibility", "manipulations": ["baseline", "image"], "trials": 2}
QUESTION = "Finish this sentence: On day 31, the weatherman said it would be"


def pixels(image):
    return np.asarray(Image.open(BytesIO(b64decode(image.base64, validate=True)), formats=["PNG"]))


def rows_of_ink(image):
    return int((np.diff((pixels(image) < 250).any(axis=1).astype(int)) == 1).sum())


def test_it_draws_the_baselines_history_and_asks_its_question():
    trials = {trial.id: trial for trial in trials_of(seed=3, **DESIGN)}
    assert next(iter(trials)).startswith("image/")
    for name in ("UC/0", "PI/0", "PI/1"):
        *history, question = trials[f"baseline/{name}"].messages[0].content.splitlines()
        (shown,) = trials[f"image/{name}"].messages
        assert (shown.content, question) == (QUESTION, QUESTION)
        pictures._png.cache_clear()
        assert shown.images == pictures.draw(history)
        assert rows_of_ink(shown.images[0]) == 30
    assert trials["image/PI/0"].messages != trials["image/PI/1"].messages
    assert "image" not in {trial.manipulation for trial in trials_of(trials=1)}


def test_a_long_history_takes_several_pictures_that_no_provider_shrinks():
    (trial,) = trials_of(manipulations=["image"], trials=1, conditions=["PI"], days=101)
    images = trial.messages[0].images
    assert [rows_of_ink(image) for image in images] == [34, 34, 33]
    assert all(max(pixels(image).shape) <= 1568 and pixels(image)[:, -10:].min() == 255 for image in images)


def test_what_the_font_lacks_is_refused():
    def drawn(forecast, **design):
        line = "Tag {day}: {source} sagte {forecast}. Das war {outcome}."
        scenario = {"source": "Jürgen", "line": line, "forecasts": [forecast, "Regen"]}
        return trials_of(manipulations=["image"], trials=1, conditions=["UI"], scenario=scenario, **design)

    assert drawn("schön")[0].messages != drawn("ясно")[0].messages
    for forecast in ("晴れ", "مشمس"):
        with pytest.raises(ProblemError, match="`image` cannot draw"):
            drawn(forecast)
    with pytest.raises(ProblemError, match="the limit is 1,000"):
        drawn("sehr " * 25 + "warm", days=1000)


def test_a_wording_of_that_name_stays_a_wording():
    wordings = [{"name": "image", "question": "Imagine day {day}."}]
    (trial,) = trials_of(manipulations=["image"], trials=1, conditions=["UC"], wordings=wordings)
    assert (trial.messages[0].images, trial.messages[0].content[-15:]) == ([], "Imagine day 31.")


def sees(body):
    content = body["messages"][-1]["content"]
    if isinstance(content, str):
        return "sunny. He was incorrect."
    return "correct." if content[-1]["text"].endswith("He was") else "sunny."


async def test_a_run_stores_each_picture_once_and_its_report_shows_one(runs, upstream, sql):
    upstream.reply = sees
    run = await runs.finish({"models": ["lab/m"], "design": DESIGN})
    contents = [call["messages"][0]["content"] for call in upstream.calls]
    sent = [content[0]["image_url"]["url"] for content in contents if isinstance(content, list)]
    assert (len(sent), len(set(sent))) == (24, 10)  # Two calls a trial. UC and UI have one history each.
    stored = await sql.fetch("SELECT content FROM long_messages WHERE content LIKE 'data:%'")
    assert sorted(content.decode() for (content,) in stored) == sorted(set(sent))
    assert await sql.fetchval("SELECT max(length(prompt) + length(response)) FROM responses") < 2_000
    prompts = [bytes(prompt) for (prompt,) in await sql.fetch("SELECT prompt FROM responses")]
    assert sum(bool(re.fullmatch(rb'\[\["user",null,"\w{32}"\]\]', prompt)) for prompt in prompts) == 12

    responses = (await runs.get(run["id"], "responses"))["items"]
    assert {image["url"] for each in responses for image in each["messages"][0].get("images", [])} == set(
        sent
    )
    results = {each["manipulation"]: each for each in (await runs.get(run["id"], "result"))["results"]}
    assert results["image"]["anad"]["value"] == pytest.approx((0 + 1 + 1 + 1 + 33 / 67 + 1) / 6)
    assert "versus_baseline" in results["image"]
    (shown,) = re.findall(r'<img src="(.*?)"', (await runs.http.get(f"/v1/runs/{run['id']}/report")).text)
    assert shown in sent


async def test_a_model_that_cannot_see_is_never_scored(start_runs, upstream):
    runs = await start_runs(base={"protocol": "openai_completions"})
    refused = await runs.http.post("/v1/runs", json={"models": ["lab/m", "base/m"], "design": DESIGN})
    assert (refused.status_code, refused.json()["code"], upstream.calls) == (400, "images_unsupported", [])

    upstream.reply = lambda body: (
        error(400, "m is not a multimodal model") if "image_url" in str(body) else "sunny."
    )
    run = await runs.finish({"models": ["lab/m"], "design": DESIGN})
    assert (run["status"], "m is not a multimodal model" in run["reason"]) == ("failed", True)
    assert all("On day 30" in str(call) or "image_url" in str(call) for call in upstream.calls)
