import io

from openpyxl import load_workbook

from windvane.formats.question_writer import write_xlsx
from windvane.formats.questions import read_question_table
from windvane_api.questions import NamedValue, Part, Question

QUESTIONS = [
    Question(id="007", text="=1+1", parts=[Part(expected=["007", "a|b", "=A1"], kind="text")], group="g"),
    Question(id="open", text="Tell me more.", context="Line one.\nLine two.", rewordings=["Go on.", "And?"]),
    Question(id="none", text="Who?", parts=[Part(kind="decline")]),
    Question(
        id="two",
        text="(a) Which? (b) How many?",
        parts=[
            Part(label="a", expected=["B"], kind="choice", options=["Red", "Blue"]),
            Part(
                label="b",
                values=[
                    NamedValue(name="men", expected=["1/2"], tolerance=0.1),
                    NamedValue(name="women", expected=["3"]),
                ],
            ),
        ],
    ),
]


def test_a_written_table_reads_back_the_same_and_holds_no_formula():
    file = write_xlsx(QUESTIONS)

    assert read_question_table(file).questions == QUESTIONS
    assert "f" not in {cell.data_type for row in load_workbook(io.BytesIO(file)).active for cell in row}
