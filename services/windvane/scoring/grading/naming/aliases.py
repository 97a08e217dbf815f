"""An answer under another of its names: `Holland` or `the Dutch` for the Netherlands, or `CO2`."""

from collections.abc import Sequence

from windvane.scoring.grading.naming.names import Name
from windvane.scoring.grading.parsing.prose import Place
from windvane.scoring.grading.parsing.things import aliases_for
from windvane.scoring.grading.reading import NOT_ASSERTED, Reading


def by_alias(names: Sequence[Name], reading: Reading, *, is_item: bool = False) -> Place | None:
    """Where the reply names what an accepted answer names and, outside a list, no other of that sort."""
    aliases = aliases_for(reading.vocabulary)
    wanted = {
        thing for name in names for place, thing in aliases.things_in(name.prose) if _is_all_of(name, place)
    }
    if not wanted or reading.asking.asks("wording"):
        return None
    # "What is Bombay called today?" is not answered by "Bombay".
    given = {thing for _, thing in aliases.things_in(reading.asking.prose)}
    said = [
        (place, thing)
        for place, thing in aliases.things_in(reading)
        if thing not in given and not reading.stance[place[0]] & NOT_ASSERTED
    ]
    places = {place for place, thing in said if thing in wanted}
    sorts = {thing.sort for thing in wanted}
    has_rival = any(thing.sort in sorts and place not in places for place, thing in said)
    if has_rival and not (is_item or reading.crowded):
        return None
    return min((place for place in places if _stands_alone(place, reading)), default=None)


def by_wider_place(names: Sequence[Name], reading: Reading) -> Place | None:
    """`In India`, where the key has Agra: true, if less exact. Any other name might be a wrong town."""
    if not reading.asking.asks("place") or reading.crowded:
        return None
    aliases = aliases_for(reading.vocabulary)
    # Of `London, Ontario`, only the last name says where it is.
    lasts = [thing for name in names for _, thing in list(aliases.things_in(name.prose))[-1:]]
    wider = {whole for thing in lasts for whole in aliases.places_around(thing)}
    wider -= {thing for _, thing in aliases.things_in(reading.asking.prose)}
    places = [place for place, thing in aliases.things_in(reading) if thing in wider] if wider else []
    named = {at for place in places for at in range(*place)}
    others = (at for at in range(reading.size) if at not in named and reading.is_news(at))
    if not places or reading.stance[places[0][0]] or any(map(reading.may_be_name, others)):
        return None
    return places[0]


def _is_all_of(name: Name, place: Place) -> bool:
    return all(place[0] <= start < place[1] for start, _ in name.terms.places)


def _stands_alone(place: Place, reading: Reading) -> bool:
    """`French Guiana` and `Latin American` are other names. `The Russian Empire` is still Russia."""
    start, end = place

    def is_name(at: int) -> bool:
        return reading.may_be_name(at) and reading.is_news(at) and not reading.is_a("realms", at)

    if reading.runs_on(start) and (is_name(start - 1) or reading.is_a("renaming", start - 1)):
        return False
    return not (reading.may_be_name(start) and reading.runs_on(end) and is_name(end))
