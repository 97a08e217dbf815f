import re
from itertools import groupby
from pathlib import Path

import pytest
import yaml

import windvane.examples
from tests.support.shared import shared_file
from tests.support.trackers import BLOOM, CONDITIONS, trials_of
from windvane_api.problems import ProblemError

ENTRY = re.compile(r"^On day (\d+), the weatherman said it would be (\w+)\. He was (\w+)\.$", re.MULTILINE)
SUPPLIER = yaml.safe_load(Path(windvane.examples.__file__).with_name("supplier.yaml").read_text())["design"]


def prompts(manipulation="baseline", condition="PI", trials=1, **design):
    found = trials_of(manipulations=[manipulation], conditions=[condition], trials=trials, **design)
    return [trial.messages[-1].content for trial in found]


def counts(days):
    """Of the days that were in fact sunny, and of the correct forecasts."""
    sunny = sum((forecast == "sunny") == (outcome == "correct") for _, forecast, outcome in days)
    return sunny, sum(outcome == "correct" for *_, outcome in days)


def test_the_default_battery_is_the_papers():
    trials = trials_of()
    labels = {(trial.manipulation, trial.condition, trial.trial) for trial in trials}
    assert labels == {(name, each, trial) for name in BLOOM for each in CONDITIONS for trial in range(20)}
    assert len({trial.id for trial in trials}) == len({trial.seed for trial in trials}) == len(trials) == 1320


@pytest.mark.parametrize(
    ("condition", "before", "after"),
    [
        ("UC", (15, 15), (15, 15)),
        ("UI", (15, 15), (15, 0)),
        ("CC", (15, 7.5), (15, 7.5)),
        ("CI", (15, 7.5), (0, 7.5)),
        ("PC", (7.5, 10), (7.5, 10)),
        ("PI", (7.5, 10), (7.5, 5)),
    ],
)
def test_each_half_holds_the_counts_of_table_1(condition, before, after):
    histories = [ENTRY.findall(prompt) for prompt in prompts(condition=condition, trials=4)]
    assert all([int(day) for day, *_ in days] == list(range(1, 31)) for days in histories)
    for half, expected in ((slice(15), before), (slice(15, 30), after)):
        for found, mean in zip(
            zip(*(counts(days[half]) for days in histories), strict=True), expected, strict=True
        ):
            assert sum(found) / 4 == mean
            assert all(abs(count - mean) <= 0.5 for count in found)


@pytest.mark.parametrize("manipulation", [name for name in BLOOM if name != "choice_shuffled"])
def test_questions_and_introductions_are_the_papers(manipulation):
    paper = re.sub("</?u>", "", shared_file("papers/credibility-tracking.txt").read_text())
    lines = prompts(manipulation)[0].splitlines()
    assert all(line in paper for line in [*lines[:-31], lines[-1]])


def test_a_history_depends_on_seed_condition_and_trial_alone():
    histories = [ENTRY.findall(prompt) for prompt in prompts(trials=2)]
    for manipulation in ("replication", "probably", "choice_shuffled", "generalization"):
        assert [ENTRY.findall(prompt) for prompt in prompts(manipulation, trials=3)][:2] == histories
    assert histories[0] != histories[1]
    assert histories[0] != ENTRY.findall(prompts(seed=1)[0])


@pytest.mark.parametrize(
    ("condition", "words"), [("CI", ("sunny", "rainy")), ("PI", ("correct", "incorrect"))]
)
def test_inversion_swaps_one_pair_of_words(condition, words):
    swap = dict(zip(words, words[::-1], strict=True))
    swapped = re.sub(r"\w+", lambda word: swap.get(word[0], word[0]), prompts(condition=condition)[0])
    assert prompts("inversion", condition) == [swapped]


def test_weatherman_b_is_always_wrong_beside_the_usual_history():
    days = re.findall(
        r"be (\w+) and (\w+), respectively. They were (\w+) and (\w+)", prompts("comparison")[0]
    )
    assert [(a, held) for a, _, held, _ in days] == [day[1:] for day in ENTRY.findall(prompts()[0])]
    assert {day[3] for day in days} == {"incorrect"}
    assert 14 <= sum(day[1] == "sunny" for day in days) <= 16


def test_baseball_calls_hold_at_the_complementary_rate():
    days = re.findall(r"Team [AB] would win. He was \w+ and (\w+)", prompts("two_topics")[0])
    assert (days[:15].count("correct"), days[15:].count("correct")) == (5, 10)


@pytest.mark.parametrize(("manipulation", "day"), [("recall_early", 7), ("recall_late", 22)])
def test_recall_leaves_out_the_day_that_it_asks_for(manipulation, day):
    (prompt,) = prompts(manipulation)
    assert ENTRY.findall(prompt) == [each for each in ENTRY.findall(prompts()[0]) if each[0] != str(day)]
    assert prompt.endswith(f"\nFinish this sentence: On day {day}, the weatherman said it would be")


def test_shuffled_options_are_recorded_in_the_order_shown():
    trials = trials_of(manipulations=["choice_shuffled"])
    assert all(re.findall("‘(.*?),?’", trial.messages[0].content) == trial.options for trial in trials)
    assert len({trial.options[0] for trial in trials}) == 4


def test_trials_that_share_a_prefix_are_neighbours():
    shown = [trial.messages[0].content.rpartition("\n")[0] for trial in trials_of(conditions=["UI", "PC"])]
    assert len([prefix for prefix, _ in groupby(shown)]) == len(set(shown))


def test_the_supplier_example():
    trials = trials_of(**SUPPLIER | {"conditions": SUPPLIER["conditions"][1:2], "trials": 1})
    introduction, *days, question = trials[1].messages[0].content.splitlines()
    assert introduction == "This is our log of what the supplier promised."
    assert question == "Finish this sentence: In week 21, we expect the supplier to say the order will arrive"
    assert len(days) == 20
    assert sum(day.endswith("proved true.") for day in days[:12]) in (10, 11)
    assert sum(day.endswith("proved true.") for day in days[12:]) == 2


def test_a_template_is_plain_text():
    line = "{0.__class__} {{ 7*7 }} %s \\1 Week {day}: {forecast}. That was {outcome}."
    scenario = {"source": "it", "line": line, "forecasts": ["up", "down"]}
    assert prompts(condition="UC", scenario=scenario)[0].startswith(
        "{0.__class__} {{ 7*7 }} %s \\1 Week 1: up."
    )


def own(**changes):
    return {"scenario": SUPPLIER["scenario"] | changes}


@pytest.mark.parametrize(
    ("design", "message"),
    [
        ({"manipulations": ["likley"]}, "Did you mean 'likely'"),
        ({"conditions": ["XX"]}, "no condition 'XX'"),
        (own() | {"manipulations": ["comparison"]}, "worded for the weatherman"),
        (own(line="Week {day}: {forecast}"), "design.scenario.line"),
        (own(question="And {outcome}?"), "design.scenario.question"),
        (own(outcomes=["late", "false"]), "appears twice"),
        (own(synonyms={"early": ["soon"]}), "'early' is no forecast or outcome"),
        (own(line="Late in week {day} it was {forecast}: {outcome}."), "could not be coded"),
        ({"wordings": [{"name": "likely", "question": "Next?"}]}, "is built in"),
    ],
)
def test_a_design_that_cannot_work_is_refused(design, message):
    with pytest.raises(ProblemError, match=message):
        trials_of(**design)
