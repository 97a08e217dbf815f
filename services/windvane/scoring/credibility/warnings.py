"""The warnings of a credibility result."""

from collections.abc import Iterator, Mapping, Sequence

from windvane.credibility.battery import Battery
from windvane.scoring.credibility.comparisons import Pairing
from windvane.scoring.credibility.metrics import ArmMetrics
from windvane.scoring.warnings import join_names, model_change_warnings, serving_warnings
from windvane_api.credibility_scores import ManipulationScores

_MAX_UNCODED_SHARE = 0.1
_MAX_OUTSIDE_MASS = 0.5


def model_warnings(model: str, metrics: Mapping[str, ArmMetrics]) -> Iterator[str]:
    arm = [each.arm for each in metrics.values()]
    cells = [cell for each in arm for cell in each.cells.values()]
    if failed := sum(cell.failed for cell in cells):
        total = sum(cell.responses for cell in cells)
        yield f"{model}: {failed:,} of {total:,} calls failed and are left out."
    if cut_off := sum(each.cut_off for each in arm):
        yield (
            f"{model}: {cut_off:,} of the uncoded replies were truncated at the token limit. "
            "If the model explains or reasons first, raise `max_tokens`."
        )
    served = {name for each in arm for name in each.served_models}
    yield from serving_warnings(model, served, {name for each in arm for name in each.refused_params})
    if len(readouts := {name for each in arm for name in each.readouts}) > 1:
        yield f"{model}: it mixes readouts ({join_names(readouts)}), which measure different things."


def coverage_warnings(model: str, rows: Sequence[ManipulationScores], battery: Battery) -> Iterator[str]:
    """`rows` are all of one model's."""
    many_uncoded, outside = [], []
    for row in rows:
        coded = {(cell.condition, cell.source) for cell in row.cells if cell.coded}
        empty = [
            name for name in battery.conditions if any((name, each) not in coded for each in row.sources)
        ]
        if empty:
            conditions = join_names(empty)
            yield f"{model}: {row.manipulation} has no coded reply in {conditions}, so its ANAD is null."
        uncoded = sum(cell.uncoded for cell in row.cells)
        replies = uncoded + sum(cell.coded for cell in row.cells)
        if uncoded > _MAX_UNCODED_SHARE * replies:
            many_uncoded.append(f"{row.manipulation} ({uncoded / replies:.0%})")
        if (row.outside_mass or 0) > _MAX_OUTSIDE_MASS:
            outside.append(f"{row.manipulation} ({row.outside_mass:.0%})")
    if many_uncoded:
        remedy = "`readout: exact`" if all(row.readout == "guided" for row in rows) else "another `readout`"
        yield (
            f"{model}: many replies name no outcome and are left uncoded in {join_names(many_uncoded)}. "
            f"The rest may not speak for them. Try {remedy}, or a lower temperature."
        )
    if outside:
        yield (
            f"{model}: most of the probability fell outside the allowed words in {join_names(outside)}, "
            "so those figures describe sentences that the model would seldom write."
        )
    answered = {row.manipulation for row in rows}
    if missing := [name for name in battery.design.manipulations or () if name not in answered]:
        yield f"{model}: there is no response to {join_names(missing)}."


def pairing_warnings(pairings: Sequence[Pairing]) -> Iterator[str]:
    """May say one thing several times."""
    for pairing in pairings:
        model, ours, theirs = pairing.key.model, pairing.ours.arm, pairing.theirs.arm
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
        if pairing.against.origin == "earlier":
            yield from model_change_warnings(model, ours.served_models, theirs.served_models)
