"""A result's main metrics as rows of text, for Markdown and the terminal."""

from dataclasses import dataclass

from windvane.report.formatting import MISSING, decimal, p_value, points, signed_decimal, with_interval
from windvane.report.grouping import metrics_shown, overall_first
from windvane.report.labels import baseline_name, metric_name, rule_requirement, rule_scope
from windvane_api.analysis import Gate
from windvane_api.content_scores import ContentResult
from windvane_api.credibility_scores import CredibilityResult, ManipulationScores
from windvane_api.runs import Result


@dataclass(frozen=True)
class Table:
    """Cells are raw text, to be escaped where they are shown."""

    title: str
    header: list[str]
    rows: list[list[str]]


def summary_tables(result: Result) -> list[Table]:
    """The metrics, the comparisons and the gate, leaving out a table or a column that would be empty."""
    if isinstance(result, ContentResult):
        tables = [_content_metrics(result), _retrieval(result), _content_comparisons(result)]
    else:
        tables = [_credibility_metrics(result), _credibility_comparisons(result)]
    if result.gate:
        tables.append(_gate(result.gate))
    return [_without_empty_columns(table) for table in tables if table.rows]


def _content_metrics(result: ContentResult) -> Table:
    metrics = metrics_shown(result.results)
    rows = [
        [scores.model, scores.group, *(with_interval(scores.figures.get(metric)) for metric in metrics)]
        for scores in overall_first(result.results)
    ]
    return Table("Figures, with 95% intervals", ["Model", "Group", *map(metric_name, metrics)], rows)


def _retrieval(result: ContentResult) -> Table:
    rows = [
        [
            scores.model,
            *(f"{count:,}" for count in (found.not_retrieved, found.misread, found.unexplained)),
            with_interval(found.changed_by_rewording),
            with_interval(found.recall_change, points),
        ]
        for scores in result.results
        if scores.group == "all" and (found := scores.retrieval)
    ]
    header = [
        "Model",
        "Not retrieved",
        "Misread",
        "Unexplained",
        "Changed by rewording",
        "Its change in recall",
    ]
    return Table("Wrong answers and retrieval", header, rows)


def _content_comparisons(result: ContentResult) -> Table:
    rows = [
        [
            each.model,
            baseline_name(each),
            each.metric,
            with_interval(each.difference, points),
            f"{each.on_these_questions.verdict}, {p_value(each.on_these_questions.p_adjusted)}",
            f"{each.verdict}, {p_value(each.p_adjusted)}",
        ]
        for each in result.comparisons
        if each.group == "all"
    ]
    header = ["Model", "Against", "Metric", "Points", "On these questions", "On questions like these"]
    return Table("Comparisons", header, rows)


def _credibility_metrics(result: CredibilityResult) -> Table:
    header = ["Model", "Manipulation", "ANAD", "Floor", "Coin", "Paper's label", "Verdict"]
    return Table("ANAD, with 95% intervals (lower is better)", header, [*map(_anad_row, result.results)])


def _anad_row(scores: ManipulationScores) -> list[str]:
    figures = [with_interval(scores.anad, decimal), decimal(scores.floor), decimal(scores.coin)]
    label = verdict = MISSING
    if versus := scores.versus_baseline:
        label, verdict = versus.label, versus.verdict
        if len(scores.sources) > 1:  # The ANAD beside it is the mean over all sources.
            label += f" (source {next(iter(scores.sources))})"
        if versus.p_adjusted is not None:
            verdict += f", {p_value(versus.p_adjusted)}"
    return [scores.model, scores.manipulation, *figures, label, verdict]


def _credibility_comparisons(result: CredibilityResult) -> Table:
    rows = [
        [
            each.model,
            baseline_name(each),
            each.manipulation,
            each.metric,
            with_interval(each.difference, signed_decimal),
            f"{each.verdict}, {p_value(each.p_adjusted)}",
        ]
        for each in result.comparisons
    ]
    return Table("Comparisons", ["Model", "Against", "Manipulation", "Metric", "Difference", "Verdict"], rows)


def _gate(gate: Gate) -> Table:
    rows = [[rule.verdict, rule_scope(rule), rule_requirement(rule.rule), rule.reason] for rule in gate.rules]
    return Table("Gate", ["Verdict", "For", "Rule", "Why"], sorted(rows, key=lambda row: row[0]))


def _without_empty_columns(table: Table) -> Table:
    kept = [index for index in range(len(table.header)) if any(row[index] != MISSING for row in table.rows)]
    header, *rows = ([row[index] for index in kept] for row in [table.header, *table.rows])
    return Table(table.title, header, rows)
