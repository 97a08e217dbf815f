"""Do the intervals of a content study cover the truth, and is a model ever told apart from itself?

    python -m tests.benchmarks.content_coverage

Each scenario scores a large population of questions once. A study is a sample of those questions, so the
truth is known exactly: it is the population's own mean.
"""

import sys
from collections import defaultdict
from dataclasses import replace
from itertools import cycle, product

import msgspec
import numpy as np

from windvane.scoring.content.answers_builder import AnswersBuilder
from windvane.scoring.content.comparisons import PairedScores, compare
from windvane.scoring.content.metrics import compute_metrics
from windvane.scoring.content.permutation import Draws
from windvane.scoring.content.question_index import QuestionIndex
from windvane.scoring.observations import MetricKey
from windvane.scoring.statistics import mean_interval, paired_difference
from windvane_api.marks import Marks, PartGrade
from windvane_api.questions import Part, Question
from windvane_api.responses import ContentResponse

LEAST_COVERAGE, MOST_FALSE_ALARMS = 0.92, 0.06
SIZES, REPEATS, PARTS = (5, 10, 20, 50, 200), (1, 5), 3

# Each question's chance that a part is right.
DIFFICULTIES = {
    "easy": lambda random, count: random.beta(20, 0.5, count),
    "middling": lambda random, count: random.beta(8, 2, count),
    "hard": lambda random, count: random.beta(2, 3, count),
    "split": lambda random, count: np.where(random.random(count) < 0.8, 0.995, 0.02),
}
REGRESSIONS = {
    "3% broken": lambda random, chances: chances * (random.random(len(chances)) > 0.03),
    "15% broken": lambda random, chances: chances * (random.random(len(chances)) > 0.15),
    "all slip": lambda random, chances: chances * 0.9,
}


class Population:
    def __init__(self, difficulty, repeats, count):
        self.random = np.random.default_rng([list(DIFFICULTIES).index(difficulty), repeats])
        self.repeats, self.count = repeats, count
        parts = [Part(expected=["1"])] * PARTS
        questions = (Question(id=f"{n:06}", text="?", parts=parts) for n in range(count))
        self.index = QuestionIndex([msgspec.Raw(msgspec.json.encode(each)) for each in questions])
        chances = DIFFICULTIES[difficulty](self.random, count)
        self.model, self.rerun = self.answer(chances), self.answer(chances)
        self.regressed = [self.answer(regress(self.random, chances)) for regress in REGRESSIONS.values()]
        self.metrics = ["accuracy", "consistency"] + ["agreement"] * (repeats > 1)

    def answer(self, chances):
        """A wrong part gives one of two values."""
        shape = (self.count, self.repeats, PARTS)
        right = self.random.random(shape) < chances[:, None, None]
        values = np.where(right, 0, self.random.integers(1, 3, shape)).tolist()
        grades = [
            PartGrade(label="a", correct=not value, sure=True, by="rule", span=None, value_hash=str(value))
            for value in range(3)
        ]
        builder = AnswersBuilder(self.index)
        for question, replies in zip(self.index.ids, values, strict=True):
            for repeat, reply in enumerate(replies):
                marks = Marks(parts=[grades[value] for value in reply], text_hash="")
                builder.add(ContentResponse(question=question, repeat=repeat, marks=marks), marks)
        return compute_metrics(builder.finish("model"))

    def rates(self, size, studies):
        """The worst coverage over metrics and regressions. For false alarms, the metrics take turns."""
        samples = self.random.integers(self.count, size=(studies, size))
        means, differences = [], []
        for metric in self.metrics:
            scores = self.model[metric].scores
            means.append(coverage(scores, samples, lambda each: mean_interval(each, size * self.repeats)))
            differences += [
                coverage(other[metric].scores - scores, samples, lambda each: paired_difference(each)[0])
                for other in (self.rerun, *self.regressed)
            ]
        alarms = list(map(self.called_different, cycle(self.metrics), samples))
        return min(means), min(differences), *np.mean(alarms, axis=0)

    def called_different(self, metric, sample):
        model, rerun = (self.study(each[metric], sample) for each in (self.model, self.rerun))
        (found,) = compare(
            {MetricKey("rerun", "all", metric): PairedScores(rerun, model, "model")}, margin=0.05
        )
        return found.verdict in ("better", "worse"), found.on_these_questions.verdict != "inconclusive"

    def study(self, whole, sample):
        scores = whole.draws.scores.reshape(self.count, -1)[sample]
        draws = Draws(np.repeat(np.arange(len(sample)), scores.shape[1]), scores.ravel())
        return replace(whole, scores=whole.scores[sample], draws=draws)


def coverage(scores, samples, interval):
    truth = scores.mean()
    return np.mean([(found := interval(each)).low <= truth <= found.high for each in scores[samples]])


def simulate(difficulties, sizes, *, questions, studies):
    """For each difficulty and size: the coverage of means and of differences, then false alarms by test."""
    rates = defaultdict(list)
    for difficulty, repeats in product(difficulties, REPEATS):
        population = Population(difficulty, repeats, questions)
        for size in sizes:
            rates[difficulty, size].append(population.rates(size, studies))
    return {key: (*np.min(each, axis=0)[:2], *np.max(each, axis=0)[2:]) for key, each in rates.items()}


def misses(table):
    return {
        key: rates
        for key, rates in table.items()
        if min(rates[:2]) < LEAST_COVERAGE or max(rates[2:]) > MOST_FALSE_ALARMS
    }


if __name__ == "__main__":
    table = simulate(DIFFICULTIES, SIZES, questions=20_000, studies=2_000)
    columns = ["Mean covered", "Difference covered", "False `verdict`", "False `on_these_questions`"]
    print(f"| Difficulty | Questions | {' | '.join(columns)} |")
    print("|---|--:|--:|--:|--:|--:|")
    for (difficulty, size), rates in table.items():
        print(f"| {difficulty} | {size} | {' | '.join(f'{rate:.1%}' for rate in rates)} |")
    sys.exit(f"Off target: {list(misses(table))}" if misses(table) else 0)
