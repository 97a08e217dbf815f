"""Small content studies, written as grades."""

import msgspec

from windvane.chassis.decoding import decode
from windvane.scoring.content.collector import ResponseCollector
from windvane.scoring.content.question_index import LazyRequest
from windvane.scoring.content.result import content_result


def question(id, parts=1, **fields):
    return {"id": id, "text": f"What of {id}?", "parts": [{"expected": ["42"]}] * parts, **fields}


def answer(id, grades, **labels):
    """`grades` has a character for each part: `+` is right, and any other is that wrong value.

    `!` is a failed call.
    """
    if grades == "!":
        return {"question": id, "error": "timed out", **labels}
    parts = [
        {"label": "a", "correct": each == "+", "sure": True, "by": "rule", "span": None, "value_hash": each}
        for each in grades
    ]
    text_hash = f"{grades} {labels.get('repeat')}"
    return {"question": id, "marks": {"parts": parts, "text_hash": text_hash}, **labels}


def answers(rows, **labels):
    """A row for each of the questions q0, q1 and so on, with its repeats separated by spaces."""
    return [
        answer(f"q{number}", grades, repeat=repeat, **labels)
        for number, row in enumerate(rows)
        for repeat, grades in enumerate(row.split())
    ]


def request_for(responses, **fields):
    """With the questions that these responses imply, unless `questions` is given."""
    parts = {each["question"]: 1 for each in responses}
    parts |= {each["question"]: len(each["marks"]["parts"]) for each in responses if "marks" in each}
    return {"questions": [question(*each) for each in sorted(parts.items())], "responses": responses} | fields


def score(responses, **fields):
    request = decode(msgspec.json.encode(request_for(responses, **fields)), LazyRequest)
    collector = ResponseCollector(request)
    assert not collector.add_graded(request.responses)
    return content_result(collector)


def comparison(result, metric="accuracy", **fields):
    wanted = {"metric": metric, "group": "all"} | fields
    (found,) = (each for each in result.comparisons if all(getattr(each, k) == v for k, v in wanted.items()))
    return found
