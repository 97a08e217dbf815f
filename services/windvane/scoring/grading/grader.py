"""One question's answer key, ready to grade replies."""

import re

from windvane.language.reasoning import answer_start
from windvane.scoring.grading.finding import Finding, Findings
from windvane_api.questions import Part, Question


class Grader:
    def __init__(self, question: Question) -> None:
        self.question = question

    def grade(self, reply: str) -> Findings:
        start = answer_start(reply)
        labels = self.question.labels
        marks = [re.compile(rf"(?<!\w){re.escape(label)}\)").search(reply, start) for label in labels]
        ends = sorted(mark.start() for mark in marks if mark) + [len(reply)]
        findings = []
        for part, mark in zip(self.question.parts, marks, strict=True):
            begin = mark.end() if mark and len(labels) > 1 else start
            end = next(end for end in ends if end >= begin) if mark and len(labels) > 1 else len(reply)
            findings.append(_find(part, reply, begin, end))
        return Findings(findings, refused=False)


def _find(part: Part, reply: str, start: int, end: int) -> Finding:
    needs = [value.accepted for value in part.values]
    needs = needs or ([[item] for item in part.expected] if part.kind == "list" else [part.expected])
    patterns = [rf"(?<![\w.])(?:{'|'.join(map(re.escape, need))})(?!\w|\.\d)" for need in needs]
    found = [re.compile(pattern, re.IGNORECASE).search(reply, start, end) for pattern in patterns]
    if all(found) and found[0]:
        return Finding(True, False, found[0].span())
    return Finding(False, False, None, reply[start:end].strip().casefold())
