"""The writing of questions in words, for the command and the pages."""

from collections import Counter

from windvane.report.formatting import money, pluralise
from windvane_api.writing import WrittenQuestions


def estimate_sentence(written: WrittenQuestions) -> str:
    plan = written.estimate
    tokens = plan.tokens.input_tokens + plan.tokens.output_tokens
    cost = (
        "at a price that is not known" if plan.cost_usd is None else f"and cost about {money(plan.cost_usd)}"
    )
    return (
        f"Writing {pluralise(plan.trials, 'question')} with {plan.model} should take about "
        f"{plan.calls:,} calls and {tokens:,} tokens, {cost}."
    )


def progress_sentence(written: WrittenQuestions) -> str:
    groups = Counter(question.group for question in written.questions)
    kept = f"Kept {len(written.questions):,} of {pluralise(written.estimate.trials, 'question')}"
    if groups:
        kept += f" ({', '.join(f'{count:,} {group}' for group, count in groups.items())})"
    spent = f", for {money(written.spend.cost_usd)}" if written.spend and written.spend.cost_usd else ""
    return f"{kept}, and dropped {pluralise(sum(written.dropped.values()), 'draft')}{spent}."


def advice(written: WrittenQuestions) -> str:
    return (
        "Read each question and its key before you rely on them. Test other models with them than "
        f"{written.estimate.model}, which may find its own questions easy."
    )
