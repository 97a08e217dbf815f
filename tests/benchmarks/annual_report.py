"""A long document with a number in most sentences, questions on it, and replies of 150 words, all seeded."""

from random import Random
from typing import NamedTuple

_FACTS_A_PAGE = 20
_SYLLABLES = [start + end for start in ("b", "d", "f", "h", "k", "m", "t", "w") for end in ("al", "en", "or")]
_SITES = ["depot", "mill", "harbour", "clinic", "foundry", "orchard", "quarry", "school", "warehouse"]
_DEEDS = [
    ("shipped", "sent out", "crates"),
    ("hired", "took on", "engineers"),
    ("repaired", "mended", "pumps"),
    ("inspected", "examined", "bridges"),
    ("trained", "taught", "apprentices"),
    ("installed", "fitted", "sensors"),
    ("recycled", "reused", "batteries"),
    ("leased", "rented", "trucks"),
]
_REASONS = [
    "after a wet spring had delayed the work on the northern road",
    "because the regional council renewed its grant for safety equipment",
    "although the price of electricity rose through the winter",
    "while the older buildings were closed for renovation",
    "which the auditors attributed to better planning by local managers",
    "despite a shortage of spare parts from overseas suppliers",
    "as demand from hospitals and farms recovered faster than expected",
    "once the new ordering system had replaced the paper forms",
]
_LEADS = [
    "The report also says that",
    "For comparison,",
    "In addition,",
    "It is worth noting that",
    "Elsewhere,",
]


class Fact(NamedTuple):
    site: str
    deed: tuple[str, str, str]
    count: int
    year: int
    reason: str

    def __str__(self):
        return f"In {self.year} {self.site} {self.deed[0]} {self.count} {self.deed[2]}, {self.reason}."

    @property
    def question(self):
        return f"How many {self.deed[2]} were {self.deed[0]} by {self.site} in {self.year}?"


class AnnualReport:
    """A page has about 2,700 characters."""

    def __init__(self, pages):
        random = Random(0)
        self.facts = [_fact(random) for _ in range(pages * _FACTS_A_PAGE)]
        starts = range(0, len(self.facts), _FACTS_A_PAGE)
        self.pages = [" ".join(map(str, self.facts[at : at + _FACTS_A_PAGE])) for at in starts]

    def asked(self, count):
        """So many facts, spread over the pages. Past their number, they come up again."""
        return [self.facts[number * 7 % len(self.facts)] for number in range(count)]

    def questions(self, count):
        return [
            {"id": f"q{number}", "text": fact.question, "parts": [{"expected": [str(fact.count)]}]}
            for number, fact in enumerate(self.asked(count))
        ]

    def reply(self, fact, random, words=150):
        """The answer and then other facts, in other words. One number in ten is wrong."""
        sentences = [_retold(fact, "According to the report,", random)]
        while len(" ".join(sentences).split()) < words - 10:
            sentences.append(_retold(random.choice(self.facts), random.choice(_LEADS), random))
        return " ".join(sentences)


def _fact(random):
    site = f"the {''.join(random.sample(_SYLLABLES, 3)).title()} {random.choice(_SITES)}"
    deed, reason = random.choice(_DEEDS), random.choice(_REASONS)
    return Fact(site, deed, random.randint(20, 999), random.randint(2001, 2024), reason)


def _retold(fact, lead, random):
    count = fact.count + random.randint(1, 9) * (random.random() < 0.1)
    reason = " ".join(fact.reason.split()[: random.randint(6, 12)])
    return (
        f"{lead} {fact.site} {random.choice(fact.deed[:2])} {count} {fact.deed[2]} in {fact.year}, {reason}."
    )
