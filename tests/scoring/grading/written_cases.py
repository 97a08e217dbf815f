"""The model-written, model-labelled cases in `cases/`: a question, its key, and right and wrong replies."""

from pathlib import Path

import msgspec
import yaml

from windvane_api.questions import Part, Question

FOLDER = Path(__file__).parent / "cases"


def cases_in(path):
    """Each reply with its question and its label."""
    for entry in yaml.load(path.read_text(encoding="utf-8"), yaml.BaseLoader):
        right, wrong = entry.pop("right", []), entry.pop("wrong", [])
        text, language = entry.pop("q"), entry.pop("language", None)
        part = msgspec.convert(entry, Part, strict=False)
        question = Question(id="q", text=text, parts=[part], language=language)
        yield from ((question, reply, True) for reply in right)
        yield from ((question, reply, False) for reply in wrong)
