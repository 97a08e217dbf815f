"""Each parser gives back what a writer wrote, and answers anything else with a problem."""

import json
from contextlib import suppress

import msgspec
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.saving import as_csv, as_jsonl, as_xlsx, as_zip, members_of, read_questions
from tests.scoring.importers import logs
from windvane.cli.inputs.answer_files import detect_format
from windvane.formats.json_parser import json_values
from windvane.formats.text import decode_text
from windvane.formats.tree import read_typed, untyped
from windvane.formats.yaml_parser import parse_yaml
from windvane.scoring.importers.detect import read_answers
from windvane_api import ContentScoreRequest, Part, ProblemError, Question, Study

LETTERS = st.characters(exclude_categories=["Cc", "Cs", "Cn", "Cf"])
TEXT = st.text(LETTERS | st.sampled_from("\n\t,;\"'|\\#: "), max_size=20)
CELL = TEXT.map(lambda text: f"a{text}z") | st.sampled_from(["007", "1.10", "no", "1e3", "NA", "null", "~"])
TREES = st.recursive(
    st.none() | st.booleans() | st.integers(-9, 10**12) | st.floats(-1e6, 1e6) | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=6,
)
ODD_VALUES = TREES | st.sampled_from(
    [float("nan"), 1e400, 10**30, "\ud800", "\0", "x" * 400, [[]], [None], [7]]
)
HEADER = ["id", "question", "expected", "answer"]
WRITERS = {
    "csv": as_csv,
    "utf-16 tsv": lambda rows: as_csv(rows, "utf-16", delimiter="\t"),
    "semicolons": lambda rows: as_csv(rows, "utf-8-sig", delimiter=";"),
    "xlsx": as_xlsx,
    "jsonl": lambda rows: as_jsonl(dict(zip(rows[0], row, strict=True)) for row in rows[1:]),
    "yaml": lambda rows: yaml.safe_dump([dict(zip(rows[0], row, strict=True)) for row in rows[1:]]).encode(),
}
STUDY = {
    "models": ["lab/a", {"id": "b", "model": "lab/b", "params": {"stop": ["."], "extra": {"k": 1}}}],
    "design": {"kind": "content", "questions": [{"id": "Q", "text": "Why?", "parts": [{"expected": ["x"]}]}]},
    "analysis": {"rules": [{"metric": "accuracy", "at_least": 0.5}]},
}
DOCUMENTS = {
    "inspect": logs.inspect_log([logs.sample(1, "C"), logs.sample(2, "I", choices=["a", "b"], target="A")]),
    "lm-eval": [logs.generated(0, ["4"], exact_match=1.0), logs.picked(1, [-2, -1], "1", acc=1.0)],
    "promptfoo": {"results": {"results": [logs.result(0, True), logs.result(1, False)]}},
    "answers": [
        {"question": "Why?", "expected": "x", "answer": "x", "repeat": 0, "model": "m", "kind": "text"}
    ],
    "questions": [
        *STUDY["design"]["questions"],
        {"id": "R", "question": "How?", "expected": "y", "value": "v"},
    ],
    "request": {"questions": STUDY["design"]["questions"], "responses": [{"question": "Q", "text": "x"}]},
    "study": STUDY,
}


def read_in_every_way(data):
    """A problem is fine. Anything else that is raised, or a result that cannot be sent, is a fault."""
    for read in (read_questions, detect_format, lambda data: read_typed(data, Study, "study.yaml")):
        with suppress(ProblemError):
            msgspec.json.encode(read(data))
    with suppress(ProblemError):
        table = read_answers(data)
        request = msgspec.json.decode(msgspec.json.encode(table), type=ContentScoreRequest)
        labels = {(each.model, each.question, each.variant, each.repeat) for each in request.responses}
        assert len(labels) == len(request.responses)


def slots(tree):
    """Every place in a tree at which a value stands."""
    for key in tree if isinstance(tree, dict) else range(len(tree)):
        yield tree, key
        if isinstance(tree[key], dict | list):
            yield from slots(tree[key])


@given(
    TEXT, st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]), st.sampled_from(["\n", "\r\n", "\r"])
)
def test_text_survives_its_encoding_and_line_ends(text, encoding, line_end):
    assert (
        decode_text(text.replace("\n", line_end).encode(encoding), encoding if encoding == "utf-32" else None)
        == text
    )


@given(st.lists(TREES, min_size=1, max_size=3))
def test_jsonl_reads_as_it_was_written(values):
    lines = list(json_values(as_jsonl(values).decode()))
    assert [(line, untyped(value)) for line, value in lines] == list(enumerate(values, start=1))


@given(
    st.recursive(
        CELL,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(CELL, inner, max_size=3),
        max_leaves=6,
    ),
    st.booleans(),
)
def test_yaml_reads_as_it_was_written(tree, flow):
    assert parse_yaml(yaml.safe_dump(tree, default_flow_style=flow, allow_unicode=True)) == tree


@pytest.mark.parametrize("form", WRITERS)
@settings(max_examples=25)
@given(st.lists(st.tuples(CELL, CELL.filter(lambda cell: "\\" not in cell), CELL), min_size=1, max_size=3))
def test_cells_stay_as_typed(form, cells):
    rows = [
        [f"Q{number}", f"{number}. {asked}", key.replace("|", "\\|"), answer]
        for number, (asked, key, answer) in enumerate(cells)
    ]
    data = WRITERS[form]([HEADER, *rows])
    questions = [
        Question(id=row[0], text=row[1], parts=[Part(expected=[key])])
        for row, (_, key, _) in zip(rows, cells, strict=True)
    ]
    table = read_answers(data)
    assert read_questions(data) == table.questions == questions
    assert [response.text for response in table.responses] == [answer for _, _, answer in cells]


@pytest.mark.parametrize("name", DOCUMENTS)
@settings(max_examples=60)
@given(st.data())
def test_a_wrong_value_anywhere_gives_a_problem_or_a_sound_result(name, data):
    document = json.loads(json.dumps(DOCUMENTS[name]))
    holder, key = data.draw(st.sampled_from(list(slots(document))))
    if data.draw(st.integers(0, 4)):
        holder[key] = data.draw(ODD_VALUES)
    else:
        del holder[key]
    read_in_every_way(json.dumps(document).encode())


WHOLE_FILES = {form: write([HEADER, ["Q1", "Why, then?", "007", "Café"]]) for form, write in WRITERS.items()}
WHOLE_FILES |= {"eval": logs.as_eval(DOCUMENTS["inspect"]), "study": yaml.safe_dump(STUDY).encode()}
DAMAGE = st.tuples(st.floats(0, 1), st.integers(0, 8), st.binary(max_size=4) | TEXT.map(str.encode))


def damaged(data, damage):
    share, length, inserted = damage
    at = int(share * len(data))
    return data[:at] + inserted + data[at + length :]


@pytest.mark.parametrize("form", WHOLE_FILES)
@settings(max_examples=50)
@given(DAMAGE)
def test_damaged_bytes_give_a_problem_or_a_sound_result(form, damage):
    read_in_every_way(damaged(WHOLE_FILES[form], damage))


@settings(max_examples=40)
@given(st.sampled_from(["xl/worksheets/sheet1.xml", "xl/workbook.xml", "xl/styles.xml"]), DAMAGE)
def test_a_damaged_part_of_a_workbook_gives_a_problem_or_a_sound_result(name, damage):
    members = members_of(WHOLE_FILES["xlsx"])
    read_in_every_way(as_zip(members | {name: damaged(members[name], damage)}))
