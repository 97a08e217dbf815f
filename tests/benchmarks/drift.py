"""Does the shipped nightly gate catch a slow slide, and leave an unchanged model alone?

    python -m tests.benchmarks.drift

Each series has 30 nights of 200 questions, scored by the real gate against its last pass and its reference.
"""

import sys
from functools import cache
from pathlib import Path

import msgspec
import numpy as np
import yaml

from windvane.runs.outline import Outline
from windvane.runs.results.series import raises_reference
from windvane.scoring.content.collector import ResponseCollector
from windvane.scoring.content.question_index import LazyRequest
from windvane.scoring.content.result import content_result
from windvane_api.marks import Marks, PartGrade
from windvane_api.responses import ContentResponse

STUDY = yaml.safe_load((Path(__file__).parents[2] / "k8s/components/drift/study.yaml").read_text())
QUESTIONS, NIGHTS, REPEATS = 200, 30, STUDY["design"]["repeats"]
OUTLINE = Outline("content", ["model"], {str(number): ("", "") for number in range(QUESTIONS)})
REQUEST = {
    "questions": [{"id": id, "text": "?", "parts": [{"expected": ["1"]}]} for id in OUTLINE.questions],
    "analysis": {"rules": STUDY["analysis"]["rules"]},
}


@cache
def response(question, repeat, correct, baselines):
    grade = PartGrade(label="a", correct=correct, sure=True, by="rule", span=None)
    origin = {"earlier_run": baselines > 0, "reference_run": baselines > 1}
    return ContentResponse(question=str(question), repeat=repeat, marks=Marks(parts=[grade]), **origin)


def score(*nights):
    """Tonight's grades, the last pass's and the reference's."""
    collector = ResponseCollector(msgspec.json.decode(msgspec.json.encode(REQUEST), type=LazyRequest))
    for position, grades in enumerate(nights):
        collector.add_graded([response(*at, bool(right), position) for at, right in np.ndenumerate(grades)])
    result = content_result(collector)
    result.baseline_run, result.reference_run = "last", "reference"
    return result


def verdicts(seed, loss_a_night):
    """From the second night on. The model starts at 90%, and every answer is a fresh draw."""
    random = np.random.default_rng(seed)
    last = reference = random.random((QUESTIONS, REPEATS)) < 0.9
    for night in range(1, NIGHTS):
        grades = random.random((QUESTIONS, REPEATS)) < 0.9 - night * loss_a_night
        result = score(grades, last, reference)
        if result.gate.verdict == "pass":
            last = grades
            reference = grades if raises_reference(result, OUTLINE, OUTLINE) else reference
        yield result.gate.verdict


def simulate(sliding, unchanged):
    """The points lost when each sliding series first fails, and the share of false alarms."""
    lost = [
        next((night for night, verdict in enumerate(verdicts(seed, 0.01), 1) if verdict == "fail"), NIGHTS)
        for seed in range(sliding)
    ]
    alarms = [verdict != "pass" for seed in range(unchanged) for verdict in verdicts(seed, 0)]
    return np.array(lost), np.mean(alarms)


if __name__ == "__main__":
    lost, alarms = simulate(200, 50)
    print(f"A model that loses a point a night fails after {np.median(lost):.0f}, and at most {lost.max()}.")
    print(f"An unchanged one does not pass on {alarms:.1%} of nights.")
    sys.exit(0 if np.mean(lost < 15) >= 0.95 and alarms < 0.05 else "Off target")
