import codecs
import zlib

import pytest

from tests.support.pdfs import IMAGE, LOCK, column, pdf
from tests.support.shared import shared_file
from windvane.formats.pdf.extract import extract
from windvane.formats.pdf.reader import PdfReader
from windvane.prompts.app import service
from windvane_api import limits
from windvane_api.problems import ProblemError

PAGE = column(["The trial enrolled 412 adults."])
MARKDOWN = "# Größe\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\nFiles start with %PDF-1.4 as a rule.\n"


@pytest.fixture
async def read(serve):
    http = await serve(service)
    return lambda data: http.post("/v1/documents/read", content=data)


async def test_two_columns_ligatures_hyphens_and_powers(read):
    left = column(["The \\001rst preg-", "nant women took", "part in the trial."])
    right = column(["They gave samples of", "blood."], left=320)
    power = b"BT /F 10 Tf 50 600 Td (It held 10) Tj /F 7 Tf 4 Ts (3) Tj /F 10 Tf 0 Ts ( cells.) Tj ET"
    first, second = (await read(pdf([left + right, power]))).json()["pages"]
    assert first == "The first pregnant women took part in the trial.\nThey gave samples of blood."
    assert second == "It held 10³ cells."


async def test_a_scanned_page_among_others_is_named(read):
    document = (await read(pdf([PAGE, IMAGE, PAGE]))).json()
    assert [bool(page) for page in document["pages"]] == [True, False, True]
    assert "scanned images with no text layer: 2." in document["warnings"][0]


@pytest.mark.parametrize(
    ("data", "code", "words"),
    [
        pytest.param(pdf([IMAGE, IMAGE]), "document_scanned", "OCR", id="scanned"),
        pytest.param(pdf([IMAGE + column(["Copy 7"])]), "document_scanned", "scanned", id="stamped scan"),
        pytest.param(pdf([PAGE], LOCK), "document_encrypted", "password", id="encrypted"),
        pytest.param(pdf([PAGE] * 4)[:900], "document_damaged", "damaged", id="cut short"),
        pytest.param(b"%PDF-1.7\n\xff\x00junk", "document_damaged", "damaged", id="only a header"),
        pytest.param(pdf([b""]), "document_empty", "no text", id="blank"),
        pytest.param(pdf([b""] * (limits.DOCUMENT_PAGES + 1)), "limit_exceeded", "2,000", id="many pages"),
        pytest.param(b"a\f" * (limits.DOCUMENT_PAGES + 1), "limit_exceeded", "2,000", id="many form feeds"),
        pytest.param(b" \n", "document_empty", "empty", id="empty"),
        pytest.param(b"PK\x03\x04word/", "invalid_input", "Word", id="docx"),
        pytest.param(b"\n<!DOCTYPE html><title>403", "invalid_input", "web page", id="error page"),
    ],
)
async def test_a_file_that_cannot_be_read_is_told_why(read, data, code, words):
    problem = (await read(data)).json()
    assert (problem["status"], problem["code"]) == (400, code)
    assert words in problem["detail"]


def test_no_part_of_a_file_passes_for_the_whole():
    whole = pdf([PAGE] * 3)
    for length in range(10, len(whole), 7):
        extracted = extract(whole[:length])
        assert extracted.fault == "damaged" or extracted.pages == ["The trial enrolled 412 adults."] * 3


async def test_a_file_that_unpacks_past_the_limit_is_refused(read):
    packer = zlib.compressobj()
    first, further = (packer.compress(bytes(limits.MIB)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    data = pdf([first + further * 1_500]).replace(b"<</Length", b"<</Filter/FlateDecode/Length")
    problem = (await read(data)).json()
    assert problem["code"] == "limit_exceeded"
    assert f"{limits.UNPACKED_BYTES:,}" in problem["detail"]


async def test_reading_ends_at_the_time_limit():
    with pytest.raises(ProblemError, match="took too long"):
        await PdfReader(timeout_s=0).read(pdf([PAGE]))


@pytest.mark.parametrize(
    "data",
    [
        MARKDOWN.encode(),
        codecs.BOM_UTF8 + MARKDOWN.replace("\n", "\r\n").encode(),
        MARKDOWN.encode("utf-16"),
    ],
    ids=["UTF-8", "Notepad", "UTF-16"],
)
async def test_text_comes_back_as_it_stands(read, data):
    assert (await read(data)).json() == {"pages": [MARKDOWN]}


async def test_a_form_feed_ends_a_page(read):
    assert (await read(b"One.\f\fThree.\f")).json() == {"pages": ["One.", "", "Three."]}


@pytest.mark.parametrize(
    ("name", "pages", "page", "words"),
    [
        (
            "ussher2015",
            10,
            5,
            "(odds ratio for physical activity group, adjusted for recruitment centre only 1.21",
        ),
        ("ussher2015", 10, 5, "\nMean (SD) age (years) 27.2 (6.1) 27.8 (6.5)\n"),
        ("ussher2015", 10, 5, "smoked daily before pregnancy 20 (12-20) 20 (12-20)\n"),
        ("ussher2015", 10, 4, "Women recorded as smokers at first antenatal visit (n=8096)"),
        ("wallach2020", 10, 4, "\nNorth America 33 (47.1) 4 (23.5) 37 (42.5)\n"),
        (
            "demarchis2016",
            9,
            1,
            "electrophysiologically driven identification of the optimal stimulation site",
        ),
    ],
)
def test_real_papers(name, pages, page, words):
    extracted = extract(shared_file(f"data/pdf/{name}.pdf").read_bytes())
    assert (len(extracted.pages), extracted.unread) == (pages, {})
    assert words in extracted.pages[page - 1]
    assert all(letter.isprintable() for letter in "".join(extracted.pages).replace("\n", ""))
