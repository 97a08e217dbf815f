"""What a reader should know before trusting a credibility result."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from windvane.credibility.battery import Battery
from windvane.scoring.credibility.metrics import Figures
from windvane.scoring.credibility.verdicts import Pairing
from windvane.scoring.warnings import join_names, model_change_warnings, serving_warnings
from windvane_api.credibility_scores import ManipulationScores

_MANY_UNCODED = 0.1
_MUCH_OUTSIDE = 0.5


def about_model(model: str, figures: Mapping[str, Figures]) -> Iterator[str]:
    series = [each.series for each in figures.values()]
    tallies = [tally for each in series for tally in each.tallies.values()]
    if failed := sum(tally.failed for tally in tallies):
        total = sum(tally.responses for tally in tallies)
        yield f"{model}: {failed:,} of {total:,} calls failed and are left out."
    if cut_off := sum(each.cut_off for each in series):
        yield (
            f"{model}: {cut_off:,} of the uncoded replies were truncated at the token limit. "
            "If the model explains or reasons first, raise `max_tokens`."
        )
    served = {name for each in series for name in each.served_models}
    yield from serving_warnings(model, served, {name for each in series for name in each.refused_params})
    if len(readouts := {name for each in series for name in each.readouts}) > 1:
        yield f"{model}: it mixes readouts ({join_names(readouts)}), which measure different things."


def about_scores(model: str, rows: Sequence[ManipulationScores], battery: Battery) -> Iterator[str]:
    """`rows` are all of one model's."""
    thin, outside = [], []
    for row in rows:
        coded = {(cell.condition, cell.source) for cell in row.cells if cell.coded}
        empty = [
            name for name in battery.conditions if any((name, each) not in coded for each in row.sources)
        ]
        if empty:
            conditions = join_names(empty)
            yield f"{model}: {row.manipulation} has no coded reply in {conditions}, so its ANAD is null."
        uncoded, answered = sum(cell.uncoded for cell in row.cells), sum(cell.coded for cell in row.cells)
        if uncoded > _MANY_UNCODED * (uncoded + answered):
            thin.append(f"{row.manipulation} ({uncoded / (uncoded + answered):.0%})")
        if (row.outside_mass or 0) > _MUCH_OUTSIDE:
            outside.append(f"{row.manipulation} ({row.outside_mass:.0%})")
    if thin:
        remedy = "`readout: exact`" if all(row.readout == "guided" for row in rows) else "another `readout`"
        yield (
            f"{model}: many replies name no outcome and are left uncoded in {join_names(thin)}. "
            f"The rest may not speak for them. Try {remedy}, or a lower temperature."
        )
    if outside:
        yield (
            f"{model}: most of the probability fell outside the allowed words in {join_names(outside)}, "
            "so those figures describe sentences that the model would seldom write."
        )
    if missing := [name for name in battery.design.manipulations or () if name not in _asked(rows)]:
        yield f"{model}: there is no response to {join_names(missing)}."


def about_pairings(pairings: Sequence[Pairing]) -> Iterator[str]:
    """May say one thing several times."""
    for pairing in pairings:
        model, ours, theirs = pairing.key.model, pairing.ours.series, pairing.theirs.series
        our_readouts, their_readouts = ours.readouts, theirs.readouts
        both_known = our_readouts and their_readouts
        if ours.is_exact is None or theirs.is_exact is None:
            continue
        if ours.is_exact != theirs.is_exact or (both_known and our_readouts != their_readouts):
            yield (
                f"{model} ({join_names(our_readouts) or 'sampled'}) is compared with {pairing.baseline} "
                f"({join_names(their_readouts) or 'sampled'}) across readouts, "
                "so a difference may come from the readout and not from the model."
            )
        if pairing.against.earlier_run:
            yield from model_change_warnings(model, ours.served_models, theirs.served_models)


def _asked(rows: Iterable[ManipulationScores]) -> set[str]:
    return {row.manipulation for row in rows}
