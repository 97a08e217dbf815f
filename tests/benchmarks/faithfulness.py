"""How well the checker agrees with people, what it catches, and what it costs.

python -m tests.benchmarks.faithfulness DATA
"""

import asyncio
import csv
import re
import tempfile
import time
from pathlib import Path
from random import Random

import httpx
import numpy as np
import psutil
from msgspec import UNSET

from tests.benchmarks.labelled_data import kappa, parse_arguments, read_rows
from tests.support.processes import Process, environment
from windvane.formats.pdf.extract import extract
from windvane.scoring.entailment.model import shared_model
from windvane.scoring.faithfulness.claims import as_claim, split_claims
from windvane.scoring.faithfulness.pipeline import check_claims, settle_claims
from windvane.scoring.faithfulness.source import Source
from windvane_api.grading import FaithfulnessRequest
from windvane_api.questions import Document

SETS = ["summedits", "wice", "expertqa"]
SUPPORT_BOTS = Path(__file__).parents[1] / "scoring" / "support_bots"
_NUMBER = re.compile(r"(?<![Tt]able )(?<![Ff]igure )(?<!Fig\. )(?<=[ (=])\d+(?:\.\d+)?(?=[ %),])")
_NAME = re.compile(r"(?<=[a-z] )[A-Z][a-z]{3,}")


def verdicts(claims, source, checker=UNSET):
    checked = check_claims(claims, source, checker)
    request = FaithfulnessRequest(document=Document(pages=[""]), responses=[], checker=checker)
    asyncio.run(settle_claims([checked], request, None, shared_model(None)))
    return [each.verdict for each in checked]


def check(reply, document, question="", checker=UNSET):
    source = Source((document,))
    return verdicts(split_claims(reply, source.analyzer, question), source, checker)


def is_faithful(found):
    return all(each.supported for each in found)


def balanced_accuracy(said, labels):
    return (said[labels].mean() + (~said[~labels]).mean()) / 2


def agreement(folder):
    """A row is supported if all of its sentences are. It is sure if they all are, or one surely is not."""
    for name in SETS:
        rows = read_rows(folder / "faithfulness" / f"{name}.jsonl")
        labels = np.array([row["supported"] for row in rows])
        found = [check(row["claim"], row["document"]) for row in rows]
        said = np.array([*map(is_faithful, found)])
        sure = np.array(
            [all(v.sure for v in row) or any(v.sure and not v.supported for v in row) for row in found]
        )
        rules = np.array([is_faithful(check(row["claim"], row["document"], "", "lexical")) for row in rows])
        error = np.sqrt(sum(said[side].var() / side.sum() for side in (labels, ~labels))) / 2
        print(
            f"{name:10} {len(rows)} rows  balanced accuracy {balanced_accuracy(said, labels):.3f} "
            f"± {1.96 * error:.3f}  kappa {kappa(said, labels):.3f}  "
            f"rules alone {balanced_accuracy(rules, labels):.3f}  sure {sure.mean():.2f}, of which "
            f"{(said == labels)[sure].mean():.2f} agree, and of the rest {(said == labels)[~sure].mean():.2f}"
        )


def support_replies():
    with (SUPPORT_BOTS / "questions.csv").open() as file:
        return (SUPPORT_BOTS / "help_centre.md").read_text(), list(csv.DictReader(file))


def bots(_):
    document, rows = support_replies()
    for checker in (UNSET, "lexical"):
        for bot in ("right", "wrong"):
            found = [check(row[bot], document, row["question"], checker) for row in rows]
            shares = [np.mean([each.supported for each in reply]) for reply in found if reply]
            print(f"{checker or 'default':8} {bot} bot: {np.mean(shares):.3f} over {len(shares)} replies")


def papers_in(folder):
    return [tuple(extract(path.read_bytes()).pages) for path in sorted(folder.glob("pdf/*.pdf"))]


def changed_sentences(sentence, numbers, random):
    """A paper's sentence as it is, and with one fault put in."""

    def replaced(found, text):
        return sentence[: found.start()] + text + sentence[found.end() :]

    yield "unchanged", sentence
    if found := random.choice([*_NUMBER.finditer(sentence)] or [None]):
        yield "a digit changed", replaced(found, found[0][:-1] + str((int(found[0][-1]) + 3) % 10))
        other = random.choice([number for number in numbers if number not in sentence])
        yield "a number from elsewhere", replaced(found, other)
    if found := re.search(r" (?:was|were|is|are) (?!not?\b)", sentence):
        yield "a negation added", replaced(found, found[0] + "not ")
    if found := re.search(r" not? (?!only)", sentence):
        yield "a negation removed", replaced(found, " ")
    if found := _NAME.search(sentence):
        yield "a name changed", replaced(found, "Valparaiso")


def faults(folder):
    outcomes = {}
    random = Random(0)
    for pages in papers_in(folder):
        source = Source(pages)
        numbers = _NUMBER.findall(" ".join(pages))
        for passage in source.quotes:
            if re.fullmatch(r"[A-Z][^\n]{60,400}[a-z)]\.", passage.text):
                for fault, claim in changed_sentences(passage.text, numbers, random):
                    found = (verdicts([as_claim(claim, "")], source, each) for each in (UNSET, "lexical"))
                    outcomes.setdefault(fault, []).append([*map(is_faithful, found)])
    for fault, supported in outcomes.items():
        default, rules = np.mean(supported, axis=0)
        print(f"{fault:26} {len(supported):4} sentences  supported {default:.3f}  rules alone {rules:.3f}")


def cpu_ms(reply, source):
    start = time.process_time()
    checked = check_claims(split_claims(reply, source.analyzer), source, "lexical")
    return 1000 * (time.process_time() - start), len(checked)


def speed(folder):
    pages = max(papers_in(folder), key=lambda pages: sum(map(len, pages)))
    start = time.process_time()
    source = Source(pages)
    print(f"Indexing {len(pages)} pages: {1000 * (time.process_time() - start):.0f} CPU-ms")
    spent, claims = cpu_ms(" ".join(pages), source)
    print(f"Checking {claims} different claims: {spent / claims:.2f} CPU-ms each")
    for token in ("smoking ", "7 ", "not ", "(a) ", "A. ", "x", "\n", "| ", "Smith and ", "1/2 "):
        short, long = (cpu_ms(token * (size // len(token)), source)[0] for size in (50_000, 200_000))
        print(f"200 KB of {token!r:13} {long:5.0f} CPU-ms, {long / short:.1f} times 50 KB")


def peak_mb(process):
    kib = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]
    return round(int(kib) * 1024 / 1e6)


async def _service_cost(requests):
    with tempfile.TemporaryDirectory() as folder:
        async with Process("scoring", Path(folder), environment(WINDVANE_HOME=folder)) as scoring:
            process = psutil.Process(scoring.popen.pid)
            async with httpx.AsyncClient(base_url=scoring.url, timeout=None, trust_env=False) as http:
                await http.post("/v1/entailment-model", json={"checks_claims": True})
                for name, bodies in requests.items():
                    before = sum(process.cpu_times()[:2])
                    replies = await asyncio.gather(
                        *(http.post("/v1/scores/faithfulness", json=b) for b in bodies)
                    )
                    answers = [answer for reply in replies for answer in reply.json()["responses"]]
                    count = sum("entailment" in claim for answer in answers for claim in answer["claims"])
                    spent = sum(process.cpu_times()[:2]) - before
                    print(f"{name:13} {count} claims  {spent / count:.2f} CPU-s each  {peak_mb(process)} MB")


def cost(folder):
    """Of the claims that need the model, in a scoring service of its own."""

    def body(document, texts):
        return {"document": {"pages": [document]}, "responses": texts}

    document, rows = support_replies()
    replies = [{"text": row[bot], "question": row["question"]} for row in rows for bot in ("right", "wrong")]
    wice = read_rows(folder / "faithfulness" / "wice.jsonl")[:50]
    longest = [body("a b " * 200, [{"claims": [f"a b {letter} " * 300]}]) for letter in "cdefghij"]
    requests = {
        "support bots": [body(document, replies)],
        "wice": [body(row["document"], [{"text": row["claim"]}]) for row in wice],
        "longest": longest,
    }
    asyncio.run(_service_cost(requests))


def main():
    sets, papers = [f"faithfulness/{name}.jsonl" for name in SETS], ["pdf/*.pdf"]
    needs = {agreement: sets, bots: [], faults: papers, speed: papers, cost: sets}
    folder, chosen = parse_arguments(__doc__, {step.__name__: files for step, files in needs.items()})
    for step in needs:
        if step.__name__ in chosen:
            step(folder)


if __name__ == "__main__":
    main()
