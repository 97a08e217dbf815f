"""The commands that see a run through to its end: `run`, `demo`, `runs resume` and `runs rescore`."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from windvane.cli.exits import Exit, exit_for_gate
from windvane.cli.hosting import Windvane, reach
from windvane.cli.options import RESULTS
from windvane.cli.outputs import prepare_folder
from windvane.cli.planning import plan_in_a_line
from windvane.cli.progress import progress_of, showing_progress
from windvane.cli.signals import until_signalled
from windvane.cli.stored_runs import present
from windvane.cli.studies import load, open_study
from windvane.cli.terminal import complain, tell
from windvane.examples import DEMO_STUDIES
from windvane.files.study_files import StudyFile, parse_study
from windvane_api import ContentDesign, Run


@dataclass(frozen=True)
class _Command:
    """Where one command sends its requests and its results."""

    windvane: Windvane
    server: str | None
    out: Path
    json: bool


async def run_study(path: Path, out: Path, models: list[str] | None, server: str | None, json: bool) -> Exit:
    file = open_study(path, models)
    async with reach(server) as windvane:
        return await _start(file, _Command(windvane, server, out, json))


async def run_demo(out: Path, models: list[str] | None, server: str | None) -> Exit:
    files = {kind: open_study(path, models) for kind, path in DEMO_STUDIES.items()}
    async with reach(server) as windvane:
        for kind, file in files.items():
            if status := await _start(file, _Command(windvane, server, out / kind, json=False)):
                return status
            tell("")
    tell("Next: `windvane init` writes a study of your own, and `windvane serve` shows these runs as pages.")
    return Exit.OK


async def resume_run(
    run_id: str, budget_usd: float | None, out: Path, server: str | None, json: bool
) -> Exit:
    async with reach(server) as windvane:
        run = await windvane.client.run(run_id)
        prepare_folder(out)
        is_whole = run.status == "succeeded" and not run.progress.failed
        if budget_usd is not None or not (run.active or is_whole):
            run = await windvane.client.resume(run_id, budget_usd=budget_usd)
        return await _follow(run, _Command(windvane, server, out, json))


async def rescore_run(run_id: str, path: Path | None, out: Path, server: str | None, json: bool) -> Exit:
    file = path and parse_study(path, need_models=False)
    async with reach(server) as windvane:
        study = await load(file, windvane.client) if file else None
        questions = study.design.questions if study and isinstance(study.design, ContentDesign) else None
        run = await windvane.client.rescore(run_id, questions=questions, analysis=study and study.analysis)
        prepare_folder(out)
        return await _follow(run, _Command(windvane, server, out, json))


async def _start(file: StudyFile, command: _Command) -> Exit:
    client = command.windvane.client
    study = await load(file, client)
    plan = await client.estimate(study, probe=True)
    prepare_folder(command.out)
    run = await client.submit(study)
    tell(f"Run {run.id} of {run.name}: {plan_in_a_line(plan)}")
    for warning in plan.warnings:
        tell(f"! {warning}")
    return await _follow(run, command)


async def _follow(run: Run, command: _Command) -> Exit:
    client = command.windvane.client
    async with command.windvane.working_on(run.id):
        with showing_progress() as show:
            interrupted = await until_signalled(client.wait(run.id, show))
        if interrupted:
            tell("Stopping. Calls under way are kept.")
        run = await client.cancel(run.id) if interrupted else await client.run(run.id)
    if not interrupted:
        await present(client, run, command.out, command.json)
    if run.status != "succeeded" or interrupted:
        _say_how_to_carry_on(run, command, interrupted)
        return Exit.UNFINISHED
    return exit_for_gate(run.gate_verdict)


def _say_how_to_carry_on(run: Run, command: _Command, interrupted: bool) -> None:
    words = ["windvane", "runs", "resume", run.id]
    if command.server:
        words += ["--server", command.server]
    if command.out != RESULTS:
        words += ["--out", str(command.out)]
    if not interrupted:
        complain(f"The run is {run.status}. {run.reason or ''}")
    tell(f"{progress_of(run)}, and nothing is lost. To carry on:\n  {shlex.join(words)}")
