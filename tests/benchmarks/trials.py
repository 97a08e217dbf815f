"""What a content trial costs to make and to encode, with its variants.

python -m tests.benchmarks.trials
"""

import time
from random import Random

import msgspec

from windvane.prompts.routes import trial_page
from windvane_api.designs import ContentDesign
from windvane_api.questions import Document, Question
from windvane_api.trials import TrialsRequest

QUESTIONS = 100  # With 5 repeats and 5 variants, one full page of trials.
ROUNDS = 20


def document(sentences):
    random = Random(0)
    lines = (
        f"Site {n} enrolled {random.randint(10, 999)} adults in week {n % 50}." for n in range(sentences)
    )
    return Document(pages=[" ".join(lines)])


def cpu_ms_for_each_trial(**fields):
    text = "For site {}, give (a) how many adults took part, (b) the week. Please give a short answer."
    questions = [Question(id=str(number), text=text.format(number)) for number in range(QUESTIONS)]
    design = ContentDesign(questions=questions, **fields)
    trials, start = 0, time.process_time()
    for seed in range(ROUNDS):
        page = trial_page(TrialsRequest(design=design, seed=seed), 0, 1_000)
        msgspec.json.encode(page)
        trials += len(page.items)
    return 1000 * (time.process_time() - start) / trials


def main():
    for name, fields in {
        "no document": {},
        "a document of 4 KB": {"document": document(100)},
        "5 passages of 200 KB": {"document": document(5_000), "passages": 5},
    }.items():
        print(f"{name:22} {cpu_ms_for_each_trial(**fields):.3f} CPU-ms a trial")


if __name__ == "__main__":
    main()
