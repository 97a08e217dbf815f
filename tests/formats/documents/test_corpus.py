"""Word files, web pages, right-to-left PDFs, and several files as one document."""

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.support.pdfs import LOCK, column, pdf
from tests.support.shared import shared_file
from tests.support.word_files import word_file
from windvane.cli.inputs.study_file import read_study
from windvane.formats.markup.html import read_html
from windvane.formats.markup.reader import MarkupReader
from windvane.formats.markup.word import read_word
from windvane.formats.pdf.extract import extract
from windvane.formats.pdf.right_to_left import lines_as_read
from windvane.prompts import app as prompts
from windvane.scoring import app as scoring
from windvane_api import AsyncClient, ContentDesign, ContentResponse, Question
from windvane_api.grading import FaithfulnessRequest, GradeRequest, Statement
from windvane_api.problems import ProblemError

TABLE = "| Plan | Seats |\n|---|---|\n| Team | 5 |\n| Team | 9 |"
LOCKED_WORD_FILE = b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16le")


def test_a_word_file_keeps_headings_lists_and_tables_and_accepts_its_changes():
    def edit(document):
        document.add_heading("Plans", 2)
        table = document.add_table(3, 2)
        for (row, cell), text in {(0, 0): "Plan", (0, 1): "Seats", (1, 1): "5", (2, 1): "9"}.items():
            table.cell(row, cell).text = text
        table.cell(1, 0).merge(table.cell(2, 0)).text = "Team"
        document.add_page_break()
        document.add_paragraph("Pay", "List Number")
        document.add_paragraph("Wait", "List Number")
        changed = document.add_paragraph("It holds ")
        for xml in (
            "<w:del {}><w:r><w:delText>7</w:delText></w:r></w:del>",
            "<w:ins {}><w:r><w:t>10</w:t></w:r></w:ins>",
        ):
            changed._p.append(parse_xml(xml.format(nsdecls("w"))))
        changed.add_run("3").font.superscript = True
        changed.add_run(" (draft)").font.hidden = True

    assert read_word(word_file(edit=edit)) == [f"## Plans\n\n{TABLE}", "1. Pay\n\n2. Wait\n\nIt holds 10³"]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (
            "<title>Help</title><nav>Home</nav><script>x()</script><p>A&amp;<b>B</b>\n c<br>d",
            "# Help\n\nA&B c\nd",
        ),
        ("<table><tr><th>Plan<th>Seats<tr><td rowspan=2>Team<td>5<tr><td><p>9</table>", TABLE),
        ("<table><tr><td><h1>Fees</h1>None.<td>Side<tr><td>End</table>", "# Fees\n\nNone.\n\nSide\n\nEnd"),
        ("<ol start=3><li>Pay<ul><li>by card</ul><li>Wait</ol>", "3. Pay\n  - by card\n4. Wait"),
        ("<p>10<sup>3</sup> for <del>9</del>5 euros", "10³ for ~~9~~ 5 euros"),
    ],
)
def test_a_web_page_keeps_headings_lists_and_tables(source, text):
    assert read_html(source) == text


async def test_reading_ends_at_the_time_limit():
    async with MarkupReader(timeout_s=0) as reader:
        with pytest.raises(ProblemError, match="took too long"):
            await reader.read("html", b"<p>Slow")


def test_arabic_is_read_letter_for_letter():
    [page] = extract(shared_file("data/faults/files/arabic.pdf").read_bytes()).pages
    assert "تفتح المكتبة أبوابها في الساعة التاسعة صباحا." in page
    assert "يبلغ عدد الطلاب 250 طالبا في الفصل الأول." in page


@pytest.mark.parametrize(
    ("drawn", "read"),
    [
        (".DC 9:30 BA", "AB 9:30 CD."),
        ("DC (pro 15) BA", "AB (pro 15) CD"),
        ("he said DC BA to us", "he said AB CD to us"),
    ],
)
def test_numbers_and_latin_words_keep_their_own_direction(drawn, read):
    """Capitals stand for Hebrew letters, as in the examples of Unicode's annex 9."""
    hebrew = str.maketrans("ABCD", "אבגד")
    text = drawn.translate(hebrew)
    [(_, _, line)] = lines_as_read(list(text), text, lambda at: (5 * at, 0, 5 * at + 5, 10))
    assert line == read.translate(hebrew)


async def test_a_folder_names_each_file_that_it_leaves_out(tmp_path):
    files = {
        "a/fees.docx": word_file("Postage is 9 euros."),
        "b.html": b"<meta charset=windows-1252><p>Caf\xe9",
        "c.md": b"One.\fTwo.",
        ".git/notes.md": b"Hidden.",
        "cut.docx": word_file("Cut.")[:900],
        "locked.docx": LOCKED_WORD_FILE,
        "locked.pdf": pdf([column(["Secret."])], LOCK),
        "error.pdf": b"<!DOCTYPE html><p>403",
        "key.csv": b"question,expected",
    }
    for name, data in files.items():
        (tmp_path / "help" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "help" / name).write_bytes(data)

    async def document(named):
        design = f"{{kind: content, document: {named}, questions: [{{question: Why, expected: So}}]}}"
        (tmp_path / "study.yaml").write_text(f"models: [lab/m]\ndesign: {design}")
        return (await read_study(tmp_path / "study.yaml")).design.document

    read = await document("help")
    assert read.pages == ["Postage is 9 euros.", "Café", "One.", "Two."]
    assert read.places() == [("a/fees.docx", 1), ("b.html", 1), ("c.md", 1), ("c.md", 2)]
    causes = {
        "cut.docx": "damaged",
        "error.pdf": "web page",
        "locked.docx": "encrypted",
        "locked.pdf": "encrypted",
        "key.csv": "no PDF",
    }
    for (name, cause), warning in zip(causes.items(), read.warnings, strict=True):
        assert name in warning
        assert cause in warning
    with pytest.raises(ProblemError, match=r"locked\.docx.*encrypted"):
        await document("[help/c.md, help/locked.docx]")


async def test_over_http_a_corpus_names_the_file_in_prompts_and_evidence(serve):
    http = await serve(prompts.service, scoring.service)
    files = {"fees.md": b"Postage is 9 euros.", "shop.md": b"It is old.\fThe shop opens at 9."}
    form = await http.post("/v1/documents/read", files=[("file", each) for each in files.items()])
    questions = [Question(id="q", text="When?")]
    async with AsyncClient(str(http.base_url)) as client:
        document = await client.read_corpus(files)
        trial = await anext(client.trials(ContentDesign(questions=questions, document=document)))
        responses = [ContentResponse(question="q", text="The shop opens at 9.")]
        graded = await client.grade(
            GradeRequest(questions=questions, responses=responses, document=document, checker="lexical")
        )
        statements = [
            Statement(text="The shop opens at 9.", context=each) for each in (None, ["It opens at 10."], [])
        ]
        checked = await client.check_faithfulness(
            FaithfulnessRequest(document=document, responses=statements, checker="lexical")
        )
    assert [each.value for each in checked.responses] == [1, 0, 0]
    assert [(each.file, each.page) for each in checked.responses[0].claims[0].evidence] == [("shop.md", 2)]
    assert form.json()["files"] == [{"name": "fees.md", "pages": 1}, {"name": "shop.md", "pages": 2}]
    assert trial.messages[0].content.startswith("[File: fees.md]\n\nPostage is 9 euros.\n\n[File: shop.md]")
    [claim] = graded.grades[0].claims
    assert (claim.file, claim.page) == ("shop.md", 2)
