"""No code page is guessed. A file is Unicode, or is read as named, or is refused."""

import pytest

from tests.formats.saving import refusal
from windvane.formats.text import decode_text
from windvane.prompts import app as prompts
from windvane.scoring import app as scoring

# A word, the codec that saves it, and the name that a user would give.
SAVED = [
    ("Łódź", "cp1250", "windows-1250"),
    ("Zürich", "mac-roman", "macintosh"),
    ("niño", "cp1252", "Windows-1252"),
    ("“€5”", "cp1252", "latin1"),
    ("Köln", "cp850", "cp850"),
    ("Париж", "cp1251", "windows-1251"),
    ("Αθήνα", "cp1253", "windows-1253"),
    ("İzmir", "cp1254", "windows-1254"),
    ("القاهرة", "cp1256", "windows-1256"),
    ("กรุงเทพ", "cp874", "windows-874"),
    ("東京", "cp932", "shift_jis"),
    ("北京", "gbk", "gbk"),
    ("台北", "big5", "big5"),
    ("서울", "euc-kr", "euc-kr"),
]
WIDE = [("Łódź", name, name) for name in ("utf-16le", "utf-16be", "utf-32", "utf-32-le", "utf-32-be")]
TABLE = "id,question,expected,answer\nQ1,Where?,here,here\nQ2,And then?,{0},{0}\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("word", "codec", "_"), SAVED)
def test_a_code_page_is_refused_with_its_line_and_both_remedies(word, codec, _, line_end):
    problem = refusal(decode_text, TABLE.format(word).replace("\n", line_end).encode(codec))
    assert problem.line == 3
    assert problem.detail.startswith("Line 3: the file is not text in UTF-8.")
    assert '"CSV UTF-8" or XLSX' in problem.remedy
    assert "name its `encoding`" in problem.remedy


@pytest.mark.parametrize(("word", "codec", "_"), WIDE)
def test_utf_32_and_unmarked_utf_16_are_refused(word, codec, _):
    assert "name its `encoding`" in refusal(decode_text, TABLE.format(word).encode(codec)).remedy


@pytest.mark.parametrize(("word", "codec", "name"), SAVED + WIDE)
def test_a_named_encoding_reads_its_file_and_leaves_unicode_alone(word, codec, name):
    text = TABLE.format(word)
    for saved_as in (codec, "utf-8", "utf-8-sig", "utf-16"):
        assert decode_text(text.encode(saved_as), name) == text


@pytest.mark.parametrize("encoding", [None, "windows-1252"])
def test_a_nul_is_refused(encoding):
    problem = refusal(decode_text, b"one\ntw\0o", encoding)
    assert (problem.line, "NUL" in problem.cause) == (2, True)


def test_bytes_that_the_named_encoding_lacks_are_refused():
    assert "not text in cp1252" in refusal(decode_text, b"one\n\x81", "windows-1252").detail


@pytest.mark.parametrize("name", ["polish", "zlib", "unicode_escape", "punycode", "utf-7", "a\0b", "\ud800"])
def test_a_name_that_is_no_code_page_is_refused(name):
    assert refusal(decode_text, b"plain", name).path == ("encoding",)


@pytest.mark.parametrize("route", ["documents", "questions", "responses"])
async def test_each_route_that_reads_a_file_takes_an_encoding(serve, route):
    http = await serve(prompts.service, scoring.service)
    data = TABLE.format("Łódź").encode("cp1250")
    refused = await http.post(f"/v1/{route}/read", content=data)
    named = await http.post(f"/v1/{route}/read?encoding=windows-1250", content=data)
    assert (refused.status_code, refused.json()["line"]) == (400, 3)
    assert named.status_code == 200
    assert "Łódź" in named.text
