"""`windvane plan`."""

from datetime import timedelta
from pathlib import Path

from windvane.cli.hosting import connect
from windvane.cli.inputs.flags import with_flags
from windvane.cli.inputs.study_file import read_study
from windvane.cli.terminal import print_json, print_table, print_text
from windvane.report.formatting import money, percent, plan_calls, plan_cost
from windvane.report.labels import rule_requirement
from windvane.report.stopping import likely_saving
from windvane.report.tables import Table
from windvane_api.plans import ModelPlan, PassChance, Plan, Power


async def show_plan(
    path: Path,
    models: list[str] | None,
    baseline_series: str | None,
    columns: list[str] | None,
    encoding: str | None,
    server: str | None,
    json: bool,
) -> None:
    study = with_flags(await read_study(path, models, encoding, columns=columns), baseline_series)
    async with connect(server) as windvane:
        plan = await windvane.client.estimate(study)
    if json:
        print_json(plan)
        return
    print_text(plan_summary(plan), "bold")
    print_text()
    header = ["Model", "Trials", "Calls", "Tokens in", "Tokens out", "Cost"]
    print_table(Table("", header, [*map(_row, plan.models + plan.helpers)]))
    print_text(f"\n{_what_it_could_show(plan.detectable)} {plan.detectable.assumes}")
    if plan.rules:
        header = ["Rule", "Chance", "Repeats for 90%", "Assuming"]
        print_table(Table("Passing, if nothing has changed", header, [*map(_chance_row, plan.rules)]))
    for saving in plan.savings:
        print_text(likely_saving(saving))
    for assumption in plan.assumes:
        print_text(assumption, "dim")
    for warning in plan.warnings:
        print_text(f"! {warning}", "yellow")


def plan_summary(plan: Plan) -> str:
    words = [f"{plan.trials:,} trials"]
    if plan.calls != plan.trials:
        words.append(plan_calls(plan) + " calls")
    if plan.cost_usd:
        words.append(plan_cost(plan))
    if plan.least_time_s and plan.least_time_s >= 1:
        words.append(f"at least {timedelta(seconds=round(plan.least_time_s))} under the rate limits")
    if plan.checking_time_s and plan.checking_time_s >= 1:
        words.append(f"up to {timedelta(seconds=round(plan.checking_time_s))} of checking on one core")
    return ", ".join(words)


def _row(plan: ModelPlan) -> list[str]:
    counts = (plan.trials, plan.calls, plan.tokens.input_tokens, plan.tokens.output_tokens)
    cost = "no price" if plan.cost_usd is None else money(plan.cost_usd)
    return [plan.model, *(f"{count:,}" for count in counts), cost]


def _chance_row(chance: PassChance) -> list[str]:
    repeats = "repeats cannot" if chance.repeats is None else f"{chance.repeats:,}"
    return [rule_requirement(chance.rule), percent(chance.chance), repeats, chance.assumes]


def _what_it_could_show(power: Power) -> str:
    def size(difference: float | None) -> str:
        return "none" if difference is None else f"{difference:.2f}"

    sizes = size(power.difference)
    if power.on_these_questions is not None:
        sizes = f"{size(power.on_these_questions)} on these questions, and {sizes} on questions like them"
    return f"Smallest difference in {power.metric} that it could show: {sizes}."
