"""Questions that SQuAD and promptfoo nest, as flat records with their paths in the file."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct

from windvane.formats.tree import Tree, as_text
from windvane_api.problems import FieldPath


class _Answer(Struct):
    text: str


class _Asked(Struct):
    question: str
    id: str = ""
    answers: list[_Answer] = []


class _Paragraph(Struct):
    context: str
    qas: list[_Asked]


class _Article(Struct):
    paragraphs: list[_Paragraph]


def squad_records(tree: Tree, articles: list[Any]) -> Iterator[tuple[FieldPath, dict[str, Any]]]:
    for at, article in enumerate(articles):
        for number, paragraph in enumerate(tree.convert(article, _Article, ("data", at)).paragraphs):
            for position, asked in enumerate(paragraph.qas):
                record = {"id": asked.id, "question": asked.question, "context": paragraph.context}
                key = _squad_key([answer.text for answer in asked.answers])
                yield ("data", at, "paragraphs", number, "qas", position), record | key


def flattened(item: Any) -> Any:
    """A promptfoo test, or a row of SQuAD as Hugging Face has it. Any other item stays as it is."""
    match item:
        case {"vars": dict(variables), "assert": list(assertions), **others}:
            if len(variables) == 1:
                variables = {"question": next(iter(variables.values()))}
            checks = {f"__expected{at}": _assertion(each) for at, each in enumerate(assertions, start=1)}
            return others | variables | checks
        case {"answers": {"text": list(texts)}, **others}:
            return others | _squad_key(list(map(as_text, texts)))
    return item


def _squad_key(answers: list[str]) -> dict[str, Any]:
    """SQuAD 2.0 lists no answer where the paragraph has none."""
    return {"expected": list(dict.fromkeys(answers)), "kind": "" if answers else "decline"}


def _assertion(assertion: Any) -> Any:
    """As a cell of promptfoo's CSV has it."""
    match assertion:
        case {"type": name, "value": list(values)}:
            return f"{name}: {msgspec.json.encode(list(map(as_text, values))).decode()}"
        case {"type": name}:
            return f"{name}: {as_text(assertion.get('value') or '')}"
    return assertion
