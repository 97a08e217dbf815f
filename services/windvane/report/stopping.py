"""Early stopping in words: where a run stopped and what that saved, or what a plan expects."""

from windvane.report.formatting import money, percent, pluralise
from windvane.report.model import Report
from windvane_api.content_scores import ContentResult
from windvane_api.looks import UNITS
from windvane_api.plans import Saving


def early_stop(report: Report) -> str | None:
    result, run = report.result, report.run
    if not (result.stopped_early and result.look and run):
        return None
    asked = run.progress.answered + run.progress.failed
    saved = run.progress.total - asked
    unit = UNITS["content" if isinstance(result, ContentResult) else "credibility"]
    cost = f", or about {money(run.cost_usd * saved / asked)}" if run.cost_usd else ""
    verdict = result.gate.verdict if result.gate else "inconclusive"
    advice = " Resume it to settle the gate." if verdict == "inconclusive" else ""
    if verdict == "pass" and not (report.study and report.study.analysis.baseline_series):
        advice = " Resume it to make it a baseline."
    return (
        f"The run stopped early, after {result.look.asked:,} of {result.look.planned:,} {unit}. That saved "
        f"{pluralise(saved, 'trial')} ({percent(saved / run.progress.total)}){cost}. "
        f"Its intervals are wider, to allow for that.{advice}"
    )


def likely_saving(saving: Saving) -> str:
    if not saving.share:
        return f"With {saving.assumes}, it is unlikely to stop early."
    cost = f", or about {money(saving.cost_usd)}" if saving.cost_usd else ""
    return (
        f"With {saving.assumes}, it is likely to {saving.verdict} early, and save "
        f"{pluralise(saving.calls, 'call')} ({percent(saving.share)}){cost}."
    )
