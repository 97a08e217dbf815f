import pytest

from windvane.prompts.app import service

QUESTIONS = [{"id": f"Q{number}", "text": f"What was the dose in week {number}?"} for number in range(3)]
DESIGN = {"kind": "content", "questions": QUESTIONS, "document": {"pages": ["Page one.", "Page two."]}}


@pytest.fixture
async def http(serve):
    return await serve(service)


async def page_of(http, design, seed=0, **query):
    reply = await http.post("/v1/prompts", json={"design": design, "seed": seed}, params=query)
    assert reply.status_code == 200, reply.text
    return reply.json()


async def trials_of(http, design, seed=0, limit=1000):
    trials, cursor = [], ""
    while cursor is not None:
        page = await page_of(http, design, seed, limit=limit, cursor=cursor)
        trials += page["items"]
        cursor = page["next_cursor"]
    assert len(trials) == page["total"]
    return trials


def texts(trial):
    return [message["content"] for message in trial["messages"]]


async def test_each_question_has_its_repeats_and_then_its_variants(http):
    trials = await trials_of(http, DESIGN | {"repeats": 2, "variants": 2, "variant_repeats": 3})
    labels = [(0, 0), (0, 1), (1, 0), (1, 1), (1, 2), (2, 0), (2, 1), (2, 2)]
    assert [(each["question"], each["variant"], each["repeat"]) for each in trials] == [
        (question["id"], *label) for question in QUESTIONS for label in labels
    ]
    assert len({each["id"] for each in trials}) == len({each["seed"] for each in trials}) == 24
    assert all(("variant_kind" in each) == (each["variant"] > 0) for each in trials)
    assert texts(trials[0]) == ["Page one.\n\nPage two.", "What was the dose in week 0?"]


@pytest.mark.parametrize("design", [DESIGN, {"kind": "credibility", "trials": 1}])
async def test_pages_of_any_size_give_the_same_trials(http, design):
    assert await trials_of(http, design, limit=7) == await trials_of(http, design)
    assert (await page_of(http, design, cursor=10**9))["items"] == []


async def test_a_trial_depends_on_the_seed_and_its_own_question_alone(http):
    trials = await trials_of(http, DESIGN)
    assert await trials_of(http, DESIGN | {"questions": QUESTIONS[2:]}) == trials[20:]
    assert [texts(each) for each in await trials_of(http, DESIGN, seed=1)] != [texts(each) for each in trials]


async def test_fixed_seeds_are_the_study_seed(http):
    assert {each["seed"] for each in await trials_of(http, DESIGN | {"repeat_seeds": "fixed"}, 42)} == {42}


async def test_the_end_of_a_huge_design_is_reached_without_making_the_rest(http):
    questions = [{"id": str(number), "text": "Who led it?"} for number in range(2_000)]
    design = {"kind": "content", "questions": questions, "repeats": 1000, "variant_repeats": 1000}
    page = await page_of(http, design, cursor=12_000_000 - 1)
    assert [each["id"] for each in page["items"]] == ["1999:v5:r999"]
    assert page["next_cursor"] is None


async def test_a_page_of_long_prompts_ends_early(http):
    page = await page_of(http, DESIGN | {"document": {"pages": ["é" * 1_500_000]}})
    assert (len(page["items"]), page["next_cursor"]) == (2, "2")  # 3 MB each, in pages of 8 MiB.


async def test_a_template_is_filled_once_and_runs_nothing(http):
    question = {"id": "Q", "text": "What is {context}?", "context": "It says {question} and {0.__class__}."}
    template = 'Notes: {context}\nAsk: {question} Reply as {"a": 1}'
    design = DESIGN | {"questions": [question], "template": template, "system": "Be brief."}
    [first, *_] = await trials_of(http, design)
    assert first["messages"][0] == {"role": "system", "content": "Be brief."}
    pieces = ["Notes: It says {question} and {0.__class__}.\n", 'Ask: What is {context}? Reply as {"a": 1}']
    assert texts(first)[1:] == ["".join(pieces)]
    apart = await http.post("/v1/prompts", json={"design": design, "context_apart": True})
    assert texts(apart.json()["items"][0])[1:] == pieces


async def test_options_are_shown_unless_the_question_names_them(http):
    parts = [{"expected": ["B"], "kind": "choice", "options": ["Oslo", "Lima"]}]
    questions = [
        {"id": "bare", "text": "Which is in Peru?", "parts": parts},
        {"id": "named", "text": "Which is in Peru? (A) Oslo (B) Lima", "parts": parts},
    ]
    trials = await trials_of(http, {"kind": "content", "questions": questions, "repeats": 1})
    assert all(texts(each)[0].endswith("\nA. Oslo\nB. Lima") for each in trials[:6])
    assert all(texts(each)[0].count("Lima") == 1 for each in trials[6:])


async def test_the_best_passages_are_the_same_for_every_variant_and_serve_every_part(http):
    filler = "The weather stayed mild throughout that season. " * 40
    pages = [filler, "The lamp gave 2,500 lux.", filler, "The budget was 9 million.", filler]
    question = {"id": "Q", "text": "Give (a) the lux of the lamp, (b) the size of the budget."}
    design = {"kind": "content", "questions": [question], "document": {"pages": pages}, "passages": 2}
    assert {texts(each)[0] for each in await trials_of(http, design)} == {
        "The lamp gave 2,500 lux.\n\n[…]\n\nThe budget was 9 million."
    }


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        ({"template": "{question}"}, "holds no {context}"),
        ({"variants": 1, "questions": [QUESTIONS[0] | {"rewordings": ["A?", "B?"]}]}, "2 rewordings"),
    ],
)
async def test_what_is_given_and_not_used_is_pointed_out(http, change, warning):
    [given] = (await page_of(http, DESIGN | change))["warnings"]
    assert warning in given


@pytest.mark.parametrize(
    ("change", "query", "place"),
    [
        ({"template": "{context}"}, {}, "design.template"),
        ({"paraphraser": "lab/m"}, {}, "/v1/paraphrases"),
        ({"questions": [{"id": "Q", "text": " "}]}, {}, "design.questions[0].text"),
        ({}, {"cursor": "-1"}, "cursor"),
        ({}, {"limit": 1001}, "limit"),
    ],
)
async def test_bad_input_names_its_place(http, change, query, place):
    reply = await http.post("/v1/prompts", json={"design": DESIGN | change}, params=query)
    assert reply.status_code == 400
    assert place in reply.json()["detail"]
