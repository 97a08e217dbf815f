"""The commands that see a run through to its end: `run`, `demo`, `runs resume` and `runs rescore`."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from windvane.cli.exit_status import Exit, exit_for_gate
from windvane.cli.hosting import Connected, connect
from windvane.cli.inputs.flags import with_flags
from windvane.cli.inputs.study_file import read_study, read_study_or_rules
from windvane.cli.options import RESULTS
from windvane.cli.outputs import check_folder, prepare_folder
from windvane.cli.plan import plan_summary
from windvane.cli.progress import progress_summary, showing_progress
from windvane.cli.signals import run_until_signal
from windvane.cli.stored_runs import present
from windvane.cli.terminal import print_error, print_status
from windvane.examples import DEMO_STUDIES
from windvane_api import AsyncClient, ContentDesign, Run, Study
from windvane_api.problems import invalid


@dataclass(frozen=True)
class _Flags:
    server: str | None
    out: Path
    json: bool


async def run_study(
    path: Path,
    out: Path,
    models: list[str] | None,
    baseline_series: str | None,
    tags: list[str] | None,
    columns: list[str] | None,
    encoding: str | None,
    server: str | None,
    json: bool,
) -> Exit:
    study = with_flags(await read_study(path, models, encoding, columns=columns), baseline_series, tags)
    async with connect(server) as windvane:
        return await _start(study, windvane, _Flags(server, out, json))


async def run_demo(out: Path, models: list[str] | None, server: str | None) -> Exit:
    studies = {kind: await read_study(path, models) for kind, path in DEMO_STUDIES.items()}
    async with connect(server) as windvane:
        for kind, study in studies.items():
            if status := await _start(study, windvane, _Flags(server, out / kind, json=False)):
                return status
            print_status("")
    print_status(
        "Next: `windvane init` writes a study of your own, and `windvane serve` shows these runs as pages."
    )
    return Exit.OK


async def resume_run(
    run_id: str, budget_usd: float | None, out: Path, server: str | None, json: bool
) -> Exit:
    async with connect(server) as windvane:
        run = await windvane.client.run(run_id)
        prepare_folder(out)
        async with windvane.with_worker(run_id):
            if run.status != "succeeded" or run.progress.failed or run.stopped_early:
                await windvane.client.resume(run_id, budget_usd=budget_usd)
            return await _follow(run_id, windvane.client, _Flags(server, out, json))


async def rescore_run(
    run_id: str, path: Path | None, encoding: str | None, out: Path, server: str | None, json: bool
) -> Exit:
    given = await read_study_or_rules(path, encoding) if path else None
    analysis = given.analysis if isinstance(given, Study) else given
    design = given.design if isinstance(given, Study) else None
    questions = design.questions if isinstance(design, ContentDesign) else None
    rubrics = design.rubrics if isinstance(design, ContentDesign) else None
    for warning in design.warnings if isinstance(design, ContentDesign) else ():
        print_status(f"! {warning}")
    async with connect(server) as windvane:
        if (await windvane.client.run(run_id)).active:  # A worker here would go on asking the model.
            raise invalid(f"Run {run_id} has not ended.", "Resume or cancel it first.")
        check_folder(out)
        async with windvane.with_worker(run_id):
            await windvane.client.rescore(run_id, questions=questions, analysis=analysis, rubrics=rubrics)
            prepare_folder(out)
            return await _follow(run_id, windvane.client, _Flags(server, out, json))


async def _start(study: Study, windvane: Connected, flags: _Flags) -> Exit:
    plan = await windvane.client.estimate(study, probe=True)
    prepare_folder(flags.out)
    run = await windvane.client.submit(study)
    print_status(f"Run {run.id} of {run.name}: {plan_summary(plan)}")
    for warning in plan.warnings:
        print_status(f"! {warning}")
    return await follow_run(run.id, windvane, flags.out, flags.server, flags.json)


async def follow_run(run_id: str, windvane: Connected, out: Path, server: str | None, json: bool) -> Exit:
    async with windvane.with_worker(run_id):
        return await _follow(run_id, windvane.client, _Flags(server, out, json))


async def _follow(run_id: str, client: AsyncClient, flags: _Flags) -> Exit:
    with showing_progress() as show:
        interrupted = await run_until_signal(client.wait(run_id, show))
    run = await client.run(run_id)
    if interrupted and run.active:
        print_status("Stopping, once the calls under way are stored.")
        _print_resume_command(await client.cancel(run_id), flags)
        return Exit.UNFINISHED
    result = await present(client, run, flags.out, flags.json)
    if result and run.status == "succeeded":  # After a correction, the run has no verdict until it is read.
        return exit_for_gate(result.gate.verdict if result.gate else None)
    print_error(f"The run {'has' if run.status == 'failed' else 'is'} {run.status}. {run.reason or ''}")
    _print_resume_command(run, flags)
    return Exit.UNFINISHED


def _print_resume_command(run: Run, flags: _Flags) -> None:
    words = ["windvane", "runs", "resume", run.id]
    if flags.server:
        words += ["--server", flags.server]
    if flags.out != RESULTS:
        words += ["--out", str(flags.out)]
    print_status(f"{progress_summary(run)}, and nothing is lost. To carry on:\n  {shlex.join(words)}")
