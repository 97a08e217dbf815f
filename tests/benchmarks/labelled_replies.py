"""The labelled replies in ../shared/data/grading, of whose questions half are held out."""

import json
import sys
import zlib

from tests.support.shared import SHARED
from windvane_api.questions import Part, Question

FOLDER = SHARED / "data" / "grading"


def rows_of(name):
    path = FOLDER / f"{name}.jsonl"
    if not path.exists():
        sys.exit(f"This needs ../shared/data/grading/{path.name}.")
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def is_held_out(row):
    """By the question's words, since the sets share questions."""
    return zlib.crc32(row["question"].strip().lower().rstrip("?").encode()) % 2 == 1


def question_of(row):
    expected = [answer for answer in row["expected"] if answer.strip()]
    part = Part(expected=expected, kind=row["kind"], options=row.get("options", []))
    return Question(id=row["id"], text=row["question"], parts=[part], language=row.get("language"))
