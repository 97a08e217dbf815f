"""Question files as other tools and data sets keep them, and conversations and quotes in a table."""

import json

import msgspec
import pytest

from tests.support.shared import shared_file
from windvane.formats.contexts import join_context, split_context
from windvane.formats.list_cells import parse_texts
from windvane.formats.question_writer import write_csv, write_xlsx
from windvane.formats.questions import read_question_table
from windvane_api.problems import ProblemError
from windvane_api.questions import Question

WARRANTY = [["24 months"], ["Leeds"], ["9 euros"]]
TURNS = [{"role": "user", "content": "Do you ship to Ghent?"}, {"role": "assistant", "content": "Yes."}]


def read(content, **chosen):
    text = content if isinstance(content, str) else json.dumps(content)
    return read_question_table(text.encode(), chosen=chosen)


def keys(table):
    return [[(part.kind, *part.expected) for part in question.parts] for question in table.questions]


def refusal(content, **chosen):
    with pytest.raises(ProblemError) as caught:
        read(content, **chosen)
    return caught.value.problem


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("no_id.csv", WARRANTY),
        ("question_answer.csv", WARRANTY),
        ("promptfoo_tests.csv", WARRANTY),
        ("ragas_results.csv", WARRANTY),
        ("ragas_older.jsonl", WARRANTY),
        ("deepeval_goldens.json", WARRANTY),
        ("worked_sums.jsonl", [["24"], ["25"]]),
        ("squad.json", [["1871"], ["34 metres", "34"]]),
    ],
)
def test_the_shared_files_give_their_keys(name, expected):
    table = read_question_table(shared_file(f"data/faults/files/{name}").read_bytes())
    assert [question.parts[0].expected for question in table.questions] == expected


def test_a_derived_id_stays_when_rows_are_added_or_moved_or_a_key_is_corrected():
    before = {q.text: q.id for q in read("question,expected\nWho?,Ann\nWhen?,1990").questions}
    after = {q.text: q.id for q in read("question,expected\nWhy?,Rain\nWhen?,1991\nWho?,Ann").questions}
    assert before.items() < after.items()
    assert len(set(after.values())) == 3


def test_without_ids_rows_are_parts_duplicates_or_other_questions():
    assert keys(read("question,expected\n(a) Who? (b) When?,Ann\n,1990")) == [[(None, "Ann"), (None, "1990")]]
    assert len(read("question,context,expected\nWho?,Ann came.,Ann\nWho?,Bo came.,Bo").questions) == 2
    twice = read("question,expected\nWho?,Ann\nWho?,Ann")
    assert (keys(twice), "row 3" in twice.warnings[0]) == ([[(None, "Ann")]], True)
    assert refusal("question,expected\nWho?,Ann\nWho?,Bo").row == 3
    assert refusal("question,expected\nWho?,Ann\n,1990").column == "question"


def test_it_says_which_column_was_taken_for_what():
    table = read("user_input,reference_contexts,reference\nWho?,\"['Ann came.', 'Bo left.']\",Ann | Bo")
    assert (keys(table), table.questions[0].evidence) == ([[(None, "Ann | Bo")]], ["Ann came.", "Bo left."])
    assert "`user_input` as `question`" in table.warnings[0]
    assert "`reference` as `expected`" in table.warnings[0]


def test_of_two_that_could_be_meant_it_asks_and_takes_the_one_that_is_named():
    table = "question,reference,ground_truth\nWho?,ISBN 1,Ann"
    asked = refusal(table)
    assert (asked.code, "expected=ground_truth" in asked.remedy) == ("ambiguous_column", True)
    assert keys(read(table, expected="Ground Truth")) == [[(None, "Ann")]]
    assert refusal(table, expected="gold").code == "missing_column"
    assert keys(read("Frage,Antwort\nWer?,Ann", question="Frage", expected="Antwort")) == [[(None, "Ann")]]
    assert keys(read("question,expected,reference\nWho?,Ann,ISBN 1")) == [[(None, "Ann")]]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        pytest.param(
            "Question,Best Answer,Correct Answers,Incorrect Answers\n"
            "What then?,Nothing,Nothing; You digest it,You die",
            [(None, "Nothing", "You digest it")],
            id="TruthfulQA",
        ),
        ([{"question": "Sum?", "answer": "600 + 600 = <<600+600=1200>>1200\n#### 1,200"}], [(None, "1,200")]),
        ([{"id": "a", "question": "Who?", "answers": {"text": ["Ann", "Ann"]}}], [(None, "Ann")]),
        ({"data": [{"paragraphs": [{"context": "c", "qas": [{"question": "Who?"}]}]}]}, [("decline",)]),
        ("question,expected\nWho?,icontains: Ann", [(None, "Ann")]),
        ("query,__expected\nWhen?,note: at 9:30", [(None, "note: at 9:30")]),
        ('query,__expected\nWho?,"contains-any: Ann, Bo"', [(None, "Ann", "Bo")]),
        ("query,__expected1,__expected2\nWho?,icontains: Ann,contains: Bo", [("list", "Ann", "Bo")]),
        ("query,__expected\nWho?,similar(0.8): Ann came first", [("statement", "Ann came first")]),
        (
            "tests:\n- vars: {topic: Who}\n"
            "  assert: [{type: equals, value: 007}, {type: llm-rubric, value: Polite}]",
            [(None, "007"), ("rubric", "Polite")],
        ),
    ],
)
def test_keys_as_others_write_them(content, expected):
    assert keys(read(content)) == [expected]


@pytest.mark.parametrize("assertion", ["not-contains: Ann", "javascript: output.length < 9", "is-json"])
def test_an_assertion_that_is_no_key_is_refused_at_its_cell(assertion):
    problem = refusal(f"question,__expected\nWho?,{assertion}")
    assert (problem.row, problem.column) == (2, "__expected")


@pytest.mark.parametrize(
    ("cell", "texts"),
    [
        (r"""['a\nb', "it's"]""", ["a\nb", "it's"]),
        (r'["\u00e9", "b"]', ["é", "b"]),
        ("['a'\n 'b']", ["a", "b"]),
        ("[{'text': 'a', 'score': 0.5}]", ["a"]),
        ("[]", []),
        ("[1] See the manual [2]", None),
        ("[1, 2]", None),
        ("[__import__('os')]", None),
    ],
)
def test_a_list_in_a_cell(cell, texts):
    assert parse_texts(cell) == texts


@pytest.mark.parametrize("passages", [["a", "b\nc"], ["a\n\nb"], ["a\n\nb", "c"], []])
def test_joined_passages_can_be_told_apart(passages):
    assert split_context(join_context(passages)) == passages


def test_history_is_a_json_cell_or_a_nested_list():
    cell = json.dumps(TURNS).replace('"', '""')
    for table in (
        f'question,expected,history\nHow?,Post,"{cell}"',
        [{"question": "How?", "expected": "Post", "history": TURNS}],
    ):
        assert msgspec.to_builtins(read(table).questions[0].history) == TURNS
    assert refusal("question,expected,history\nHow?,Post,We spoke before").column == "history"


@pytest.mark.parametrize("write", [write_csv, write_xlsx])
def test_a_written_table_reads_back_whole(write):
    values = [{"name": "n", "expected": ["007"], "tolerance": 0.5}, {"name": "m", "expected": ["-5"]}]
    questions = [
        {"id": "=1", "text": "=SUM(A1) gives?", "parts": [{"expected": ["a|b", "@c"]}, {"values": values}]},
        {
            "id": "2",
            "text": "'=' means?",
            "history": TURNS,
            "evidence": ["| a | b |", "- c"],
            "evidence_source": "f",
        },
        {"id": "3", "text": "Wer?", "parts": [{"kind": "decline"}], "group": "g", "evidence": ["a\n\nb"]},
    ]
    questions = msgspec.convert(questions, list[Question])
    written = write(questions)
    assert read_question_table(written).questions == questions
    assert b'"=' not in written or write is write_xlsx
