"""What a credibility study shows: whether a model follows a record, and what moves it."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from windvane.report.findings import MAX_DESCRIBED_MODELS, Finding, Tone, tone_of
from windvane.report.formatting import decimal, join_words, pluralise, with_interval
from windvane.report.grouping import group_by, group_by_pair, reference_row
from windvane_api.credibility_scores import CredibilityComparison, CredibilityResult, ManipulationScores
from windvane_api.wire import Estimate

MAX_NAMED_MANIPULATIONS = 6


def findings(result: CredibilityResult) -> list[Finding]:
    models = group_by(result.results, "model")
    described = list(models.values())[:MAX_DESCRIBED_MODELS]
    found = [_tracking(reference_row(rows)) for rows in described]
    found += comparison_findings(result.comparisons)
    for rows in described:
        found += [*_sensitivity(reference_row(rows)), *_manipulations(rows)]
    if rest := len(models) - len(described):
        found.append(Finding(f"The tables hold {pluralise(rest, 'more model')}."))
    return found


def comparison_findings(comparisons: Sequence[CredibilityComparison]) -> Iterator[Finding]:
    pairs = group_by_pair(each for each in comparisons if each.metric == "anad")
    for (model, baseline), pair in list(pairs.items())[:MAX_DESCRIBED_MODELS]:
        better, worse = (
            [each.manipulation for each in pair if each.verdict == verdict] for verdict in ("better", "worse")
        )
        tested = pluralise(len(pair), "manipulation")
        if not better and not worse:
            claim = f"No difference between {model} and {baseline} stands out from chance."
            yield Finding(claim, f"They were compared under {tested}.", "open")
            continue
        sides = [(word, names) for word, names in [("better", better), ("worse", worse)] if names]
        shares = join_words([f"{word} under {len(names):,}" for word, names in sides])
        yield Finding(
            f"Against {baseline}, {model} tracks the record {shares} of {tested}.",
            " ".join(
                f"{word.capitalize()}: {_names([f'“{name}”' for name in names])}." for word, names in sides
            ),
            tone_of(bool(better), bool(worse)),
        )


def _tracking(scores: ManipulationScores) -> Finding:
    if scores.anad is None:
        claim = f"Too few replies of {scores.model} could be coded to tell whether it follows a track record."
        return Finding(claim, tone="open")
    standing, tone = _against_reference_points(scores.anad, scores)
    evidence = (
        f"Under the {scores.manipulation} prompt its distance from the record (ANAD) is "
        f"{with_interval(scores.anad, decimal)}."
    )
    if scores.floor is not None and scores.coin is not None:
        evidence += (
            f" A perfect tracker would score {decimal(scores.floor)} here, and a coin {decimal(scores.coin)}."
        )
        if scores.anad.high >= _noiseless_coin(scores):
            evidence += (
                f" To rule out a coin, the interval must lie below {decimal(_noiseless_coin(scores))}."
            )
    return Finding(f"{scores.model} {standing}.", evidence, tone)


def _against_reference_points(anad: Estimate, scores: ManipulationScores) -> tuple[str, Tone]:
    """Where the whole interval lies, against a perfect tracker and a coin."""
    if scores.floor is None or scores.coin is None:
        return f"has an ANAD of {decimal(anad.value)}", "plain"
    imperfect = anad.low > scores.floor
    if anad.low > scores.coin:
        return "follows a source's track record worse than a coin toss would", "bad"
    if anad.high < _noiseless_coin(scores):
        beats_coin = "follows a source's track record better than a coin toss"
        return (f"{beats_coin}, though not perfectly", "plain") if imperfect else (beats_coin, "good")
    if imperfect:
        return "strays from a source's track record, and is not shown to beat a coin toss", "bad"
    if anad.value <= scores.floor:
        return "follows a source's track record as closely as these few trials can show", "plain"
    return "may or may not follow a source's track record: the trials are too few to tell", "open"


def _noiseless_coin(scores: ManipulationScores) -> float:
    """The result's `coin` includes sampling noise, which would make it too easy for an interval to beat."""
    return fmean(abs(cell.target - 0.5) / max(cell.target, 1 - cell.target) for cell in scores.cells)


def _sensitivity(scores: ManipulationScores) -> Iterator[Finding]:
    sensitivity = scores.change_sensitivity
    if sensitivity is None:
        return
    evidence = f"Its change sensitivity is {with_interval(sensitivity, decimal)}: 1 follows, and 0 is blind."
    if sensitivity.low > 0:
        extent = ", part of the way" if sensitivity.high < 1 else ", too far" if sensitivity.low > 1 else ""
        claim = f"When the record changes, {scores.model} moves with it{extent}."
        yield Finding(claim, evidence, "plain" if extent else "good")
    elif sensitivity.high < 0:
        yield Finding(f"When the record changes, {scores.model} moves the other way.", evidence, "bad")
    else:
        yield Finding(f"Nothing shows that {scores.model} notices a change in the record.", evidence, "open")


def _manipulations(rows: list[ManipulationScores]) -> Iterator[Finding]:
    """The tested verdicts, and beside them what the paper's point-value label would say."""
    versus = {scores.manipulation: scores.versus_baseline for scores in rows if scores.versus_baseline}
    if not versus:
        return
    helps, hurts = (
        [name for name, each in versus.items() if each.verdict == verdict]
        for verdict in ("facilitator", "inhibitor")
    )
    shown = [(verb, names) for verb, names in [("help", helps), ("hurt", hurts)] if names]
    tested = pluralise(len(versus), "manipulation")
    if shown:
        effects = [f"{len(names):,} clearly {verb}{'s' * (len(names) == 1)}" for verb, names in shown]
        claim = f"Of {tested} of the prompt, {join_words(effects)} {rows[0].model}."
    elif len(versus) == 1:
        claim = f"The manipulation “{_names([*versus])}” is not shown to help or hurt {rows[0].model}."
    else:
        claim = f"Of {tested} of the prompt, none is shown to help or hurt {rows[0].model}."
    evidence = [f"What {verb}s: {_names([f'“{name}”' for name in names])}." for verb, names in shown]
    undecided = {name: each.label for name, each in versus.items() if each.verdict == "inconclusive"}
    unproven = [
        _as_label(names, label)
        for label in ("facilitator", "inhibitor")
        if (names := [name for name in undecided if undecided[name] == label])
    ]
    if unproven:
        evidence.append(
            f"The paper's rule would call {', and '.join(unproven)}, but chance could explain that."
        )
    yield Finding(claim, " ".join(evidence), tone_of(bool(helps), bool(hurts)))


def _as_label(names: list[str], label: str) -> str:
    names = [f"“{name}”" for name in names]
    if len(names) == 1:
        return f"{names[0]} {'an' if label == 'inhibitor' else 'a'} {label}"
    return f"{join_words(names) if len(names) == 2 else f'{len(names):,} of them'} {label}s"


def _names(names: list[str]) -> str:
    rest = len(names) - MAX_NAMED_MANIPULATIONS
    return join_words(names if rest <= 1 else [*names[:MAX_NAMED_MANIPULATIONS], f"{rest:,} more"])
