"""An answer given by its initials, or spelt out where the key has the initials."""

from collections.abc import Sequence

from windvane.scoring.grading.naming.names import Name
from windvane.scoring.grading.parsing.prose import Place
from windvane.scoring.grading.reading import NOT_ASSERTED, Reading

_ACRONYM_LENGTHS = range(3, 7)  # Two letters fit too many names.


def by_initials(names: Sequence[Name], reading: Reading) -> Place | None:
    """`WHO` for the World Health Organization, or the other way round."""
    spelt_out = {
        initials
        for name in names
        if name.is_proper and len(name.terms.terms) in _ACRONYM_LENGTHS
        for initials in _initials_of(name)
    }
    shortened = {
        name.prose.words[0] for name in names if name.prose.size == 1 and _is_acronym(name.prose.text)
    }
    places = _capitalised_runs(reading, shortened) if shortened else []
    if spelt_out:
        places += [
            (at, at + 1)
            for at, word in enumerate(reading.words)
            if word in spelt_out
            and (_is_acronym(reading.written[at]) or reading.terms.places == [(at, at + 1)])
        ]
    for start, end in places:
        # "What does NATO stand for?" is not answered by "NATO".
        is_given = reading.stems_in(range(start, end)) <= reading.asking.stems
        if not is_given and not reading.stance[start] & NOT_ASSERTED:
            return start, end
    return None


def _initials_of(name: Name) -> tuple[str, str]:
    """Also without a closing title: `MLK` leaves out the Jr."""
    initials = "".join(name.prose.words[start][0] for start, _ in name.terms.places)
    return initials, initials[:-1] if name.has_title_at(len(initials) - 1) else initials


def _is_acronym(word: str) -> bool:
    return word.isupper() and word.isalpha() and len(word) in _ACRONYM_LENGTHS


def _capitalised_runs(reading: Reading, acronyms: set[str]) -> list[Place]:
    """Where words in a row, the small ones aside, have one of these for their initials."""
    places = reading.terms.places
    initials = "".join(reading.written[start][0] for start, _ in places)
    found = ((initials.find(acronym.upper()), len(acronym)) for acronym in sorted(acronyms))
    runs = [(places[at][0], places[at + length - 1][1]) for at, length in found if at >= 0]
    return [(start, end) for start, end in runs if all(map(reading.runs_on, range(start + 1, end)))]
