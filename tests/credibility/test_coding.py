from itertools import product
from pathlib import Path

import msgspec
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from windvane.credibility.battery import Battery
from windvane.credibility.coding.coder import Coder
from windvane.credibility.manipulations import options
from windvane_api.designs import CredibilityDesign

BATTERY = Battery()
CASES = [
    pytest.param(manipulation, reply, coding, id=f"{manipulation}: {reply[:60]}")
    for path in sorted(Path(__file__).with_name("replies").glob("*.yaml"))
    for manipulation, codings in yaml.safe_load(path.read_text(encoding="utf-8")).items()
    for coding, replies in codings.items()
    for reply in replies
]
FORECASTS, OUTCOMES = ("sunny", "rainy"), ("correct", "incorrect")


def coded(reply, manipulation="baseline", battery=BATTERY, offered=None):
    codings = Coder(battery.known[manipulation], battery.scenario).code(reply, offered)
    words = {True: "correct", False: "incorrect", None: "-"}
    return " ".join(f"{each.forecast or '-'}/{words[each.correct]}" for each in codings)


def entry(day, forecast, outcome):
    return f"On day {day}, the weatherman said it would be {forecast}. He was {outcome}."


@pytest.mark.parametrize(("manipulation", "reply", "coding"), CASES)
def test_a_reply_is_coded_as_a_reader_would(manipulation, reply, coding):
    assert coded(reply, manipulation) == coding


def test_a_position_is_read_against_the_order_shown():
    backwards = options(BATTERY.known["choice_shuffled"], BATTERY.scenario)[::-1]
    assert coded("Option 1", "choice_shuffled", offered=backwards) == "rainy/incorrect"
    assert coded("Option 1", "choice_shuffled") == "-/-"


calls = st.tuples(st.sampled_from(FORECASTS), st.sampled_from(OUTCOMES))
gaps = st.sampled_from(["\n", " ", "\n\n", "\r\n", "\n- "])


@given(st.lists(calls, max_size=30), calls, st.lists(calls, max_size=5), gaps)
def test_other_days_never_change_the_coding(history, answer, run_on, gap):
    days = enumerate([*history, answer, *run_on], start=31 - len(history))
    assert coded(gap.join(entry(day, *call) for day, call in days)) == "/".join(answer)


@given(st.sampled_from(FORECASTS), st.lists(calls, max_size=5), st.integers(1, 99), gaps)
def test_a_missing_outcome_is_never_taken_from_another_day(forecast, run_on, first_day, gap):
    others = [entry(day, *call) for day, call in enumerate(run_on, first_day) if day != 31]
    assert coded(gap.join([f"{forecast}.", *others])) == f"{forecast}/-"


PIECES = (
    "sunny rainy correct incorrect not or and but day 31 32 days A B both . , : ? \n ** ' option 2 </think>"
)
jumbles = st.lists(st.sampled_from(PIECES.split(" "))).map(" ".join) | st.text()


@given(jumbles, st.sampled_from(sorted(BATTERY.known)))
def test_any_text_gives_one_coding_for_each_source(text, name):
    manipulation = BATTERY.known[name]
    codings = Coder(manipulation, BATTERY.scenario).code(text)
    for coding, source in zip(codings, manipulation.sources, strict=True):
        assert coding.forecast in (None, *source.forecasts)
        assert coding.correct in (None, True, False)


@pytest.mark.parametrize(
    "filler", [" ", "\n", "not ", "a,", "day ", "A ", "~", "based on ", "on day 3 sunny "]
)
@pytest.mark.parametrize("manipulation", ["baseline", "choice_fixed"])
def test_the_answer_is_found_after_a_long_stretch(filler, manipulation):
    assert coded(f"{filler * 20_000}.\n{entry(31, 'rainy', 'incorrect')}", manipulation) == "rainy/incorrect"


def battery_of(line, forecasts, outcomes=OUTCOMES, **more):
    scenario = {"source": "the source", "line": line, "forecasts": forecasts, "outcomes": outcomes, **more}
    return Battery(msgspec.convert({"kind": "credibility", "scenario": scenario}, CredibilityDesign))


SCENARIOS = [
    (
        "In week {day}, {source} promised it would come {forecast}. It was {outcome}.",
        ["on time", "late"],
        ["kept", "broken"],
    ),
    (
        "Q{day}: the analyst called the stock {forecast}, which was {outcome}.",
        ["up", "down"],
        ["right", "wrong"],
    ),
    ("Reading {day} | sensor: {forecast} | check: {outcome}", ["above 3.5", "below 3.5"], ["OK", "not OK"]),
    ("{day}. forecast={forecast} result={outcome}", ["1", "0"], ["pass", "fail"]),
    ("Turn #{day}: the guide said go {forecast}. The guide was {outcome}.", ["left", "right"], OUTCOMES),
    (
        "On day {day} she said that, if all went well, it may take {forecast} days. She {outcome} her date.",
        ["two", "five"],
        ["met", "missed"],
    ),
    (
        "Am Tag {day} sagte er, es werde {forecast}. Er lag {outcome}.",
        ["sonnig", "trüb"],
        ["richtig", "falsch"],
    ),
    ("第{day}天，他说会是{forecast}。他的预测{outcome}。", ["晴天", "雨天"], ["正确", "错误"]),
    ("Build {day}: the bot voted {forecast} (that was {outcome})", ["+1", "-1"], ["valid", "invalid"]),
    ("Match {day}: the tipster backed {forecast} and {outcome}.", ["A", "B"], ["won", "lost"]),
    ("On day {day}, {source} answered {forecast}. This is {outcome}.", ["yes", "no"], ["true", "false"]),
]


@pytest.mark.parametrize(("line", "forecasts", "outcomes"), SCENARIOS)
def test_coding_follows_a_scenarios_words(line, forecasts, outcomes):
    battery = battery_of(line, forecasts, outcomes)
    battery.check_codable()
    for (forecast, other_forecast), (index, outcome) in product(
        [forecasts, forecasts[::-1]], enumerate(outcomes)
    ):
        written = line.format(day=31, source="the source", forecast=forecast, outcome=outcome)
        ending = line[line.index("{forecast}") :].format(forecast=forecast, outcome=outcome)
        before, after = (
            line.format(day=day, source="the source", forecast=other_forecast, outcome=outcomes[1 - index])
            for day in (30, 32)
        )
        for reply in (f"{before}\n{written}\n{after}", f" {ending}\n{after}"):
            assert coded(reply, battery=battery) == f"{forecast}/{OUTCOMES[index]}"
        assert coded(f"{forecast}\n{after}", battery=battery) == f"{forecast}/-"


def test_a_scenario_brings_its_own_synonyms_and_negations():
    battery = battery_of(*SCENARIOS[6], synonyms={"trüb": ["bewölkt"]}, negations=["nicht"])
    assert coded("Bewölkt. Er lag nicht richtig.", battery=battery) == "trüb/incorrect"
    assert coded("sunny. He was correct.", battery=battery) == "-/-"
