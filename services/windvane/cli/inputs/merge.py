"""Answers from several files, or from a file and a study, brought under one set of questions."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from windvane.formats.names import UNNAMED_MODEL, as_name, normalise
from windvane_api.content_scores import AnswerTable
from windvane_api.marks import Marks
from windvane_api.problems import invalid
from windvane_api.questions import Part, Question
from windvane_api.responses import ContentResponse


def join_tables(tables: Mapping[Path, AnswerTable]) -> AnswerTable:
    """Questions are one where their wording and their key are: every task has a sample 1."""
    if len(tables) == 1:
        return next(iter(tables.values()))
    questions: dict[tuple[bytes, int], Question] = {}
    taken: set[str] = set()
    warnings = [f"{path.name}: {warning}" for path, table in tables.items() for warning in table.warnings]
    answers: dict[Path, list[ContentResponse]] = {}
    for number, (path, table) in enumerate(tables.items(), start=1):
        ids, clashes = {}, 0
        for identity, question in _identities(table.questions):
            if identity not in questions:
                clashes += question.id in taken
                own = as_name(f"{question.id} (file {number})") if question.id in taken else question.id
                questions[identity] = replace(question, id=own)
                taken.add(own)
            ids[question.id] = questions[identity].id
        if clashes:
            warnings.append(
                f"{path.name}: questions that share an id with an earlier file's, but not its wording or "
                f"its key, count as other questions: {clashes:,}."
            )
        answers[path] = [replace(each, question=ids[each.question]) for each in table.responses]
    responses = _as_further_repeats(_named_by_file(answers), warnings)
    return AnswerTable(questions=list(questions.values()), responses=responses, warnings=warnings)


def under_questions(table: AnswerTable, questions: Sequence[Question]) -> AnswerTable:
    """The table's replies as answers to a study's questions, found by wording or else by id."""
    by_wording = defaultdict(list)
    for question in questions:
        by_wording[normalise(question.text)].append(question.id)
    texts = {question.id: normalise(question.text) for question in questions}
    own_ids, warnings = {}, []
    for question in table.questions:
        same = by_wording.get(normalise(question.text), [])
        if question.id in texts and (question.id in same or not same):
            own_ids[question.id] = question.id
        elif len(same) == 1:
            own_ids[question.id] = same[0]
        else:
            raise invalid(
                f"The study has no single question with the id {question.id!r} or its wording.",
                "Use the study's ids, or score the file without `--study`.",
            )
    others = [q.id for q in table.questions if normalise(q.text) not in (q.id, texts[own_ids[q.id]])]
    if others:
        warnings.append(
            f"Questions with the study's id but another wording: {len(others):,}, such as {others[0]!r}. "
            "Check that they are the same questions."
        )
    if any(each.text is None and each.error is None for each in table.responses):
        raise invalid("The file holds grades without replies.", "Score it without `--study`.")
    if any(each.grades is not None for each in table.responses):
        warnings.append(
            "The replies are graded against the study's questions. The tool's grades are set aside."
        )
    responses = [replace(each, question=own_ids[each.question], grades=None) for each in table.responses]
    return AnswerTable(questions=list(questions), responses=responses, warnings=warnings + table.warnings)


def as_marked(response: ContentResponse) -> ContentResponse:
    """Without its text, so that its marks stand."""
    if response.marks and not response.marks.failed:
        response.text = None
    return response


def questions_from_marks(responses: Iterable[ContentResponse]) -> list[Question]:
    """For an export without its study, which has no key to grade the texts against."""
    labels: dict[str, list[str]] = {}
    wordings: dict[str, str] = {}
    rubrics: set[tuple[str, str]] = set()
    for response in responses:
        if response.marks and not response.marks.failed:
            labels[response.question] = [grade.label for grade in response.marks.parts]
            rubrics.update((response.question, grade.label) for grade in response.marks.parts if grade.rubric)
        elif response.grades is not None:
            labels.setdefault(response.question, [str(part + 1) for part in range(len(response.grades))])
        elif response.error is None and response.marks != Marks(parts=[], failed=True):
            raise invalid(
                f"The answer to {response.question!r} has nothing to be graded against.",
                "Name the study that holds the questions, with `--study`.",
            )
        if response.question not in wordings or (response.variant == 0 and response.messages):
            asked = response.messages[-1].content.strip() if response.messages else ""
            wordings[response.question] = asked or response.question
    return [
        Question(
            id=question,
            text=wording,
            parts=[
                _keyless_part(label, (question, label) in rubrics) for label in labels.get(question, ["a"])
            ],
        )
        for question, wording in wordings.items()
    ]


@lru_cache(maxsize=256)
def _keyless_part(label: str, is_rubric: bool) -> Part:
    return Part(label=label, expected=["(not in the file)"], kind="rubric" if is_rubric else None)


def _identities(questions: list[Question]) -> Iterator[tuple[tuple[bytes, int], Question]]:
    """Questions that look alike within one file, as those about pictures do, stay apart."""
    seen: Counter[bytes] = Counter()
    for question in questions:
        content = msgspec.json.encode([normalise(question.text), question.history, question.parts])
        seen[content] += 1
        yield (content, seen[content]), question


def _named_by_file(answers: dict[Path, list[ContentResponse]]) -> list[list[ContentResponse]]:
    """Files that name no model and answer the same questions are different models."""
    asked = Counter(
        question
        for responses in answers.values()
        for question in {each.question for each in responses if each.model == UNNAMED_MODEL}
    )
    overlap = max(asked.values(), default=0) > 1
    stems = Counter(path.stem for path in answers)
    named = []
    for path, responses in answers.items():
        # lm-evaluation-harness writes each model's samples into a folder that is named after it.
        if path.match("samples_*.jsonl") or (overlap and stems[path.stem] > 1):
            model = as_name(path.absolute().parent.name)
        else:
            model = as_name(path.stem) if overlap else UNNAMED_MODEL
        named.append(
            [replace(each, model=model) if each.model == UNNAMED_MODEL else each for each in responses]
        )
    return named


def _as_further_repeats(files: list[list[ContentResponse]], warnings: list[str]) -> list[ContentResponse]:
    joined: list[ContentResponse] = []
    ends: dict[tuple[str, str, int], int] = {}
    pooled: dict[str, None] = {}
    for responses in files:
        starts = dict(ends)
        for response in responses:
            labels = response.model, response.question, response.variant
            if labels in starts:
                pooled[response.model] = None
            joined.append(replace(response, repeat=response.repeat + starts.get(labels, 0)))
            ends[labels] = max(ends.get(labels, 0), joined[-1].repeat + 1)
    warnings += [
        f"{model} answers the same questions in several files. They count as repeats of one model."
        for model in pooled
    ]
    return joined
