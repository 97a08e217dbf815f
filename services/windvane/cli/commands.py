"""The commands and their help. Each imports its work when it is called, so that `--help` is quick."""

from collections.abc import Coroutine
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import App, Parameter

from windvane.cli.exit_status import Exit
from windvane.cli.options import (
    RESULTS,
    BaselineSeries,
    Columns,
    Encoding,
    Json,
    Models,
    Out,
    RunId,
    Server,
    StudyPath,
    Tags,
)

app = App(
    name="windvane",
    help="Tells you whether a language model's answers can be relied on.",
    help_epilogue="Exit status: 0 done, 1 gate failed, 2 bad input, 3 gate inconclusive, 4 not finished.",
    default_parameter=Parameter(negative=()),
)
runs = App(name="runs", help="List, follow and manage stored runs.", sort_key=7)
app.command(runs)
models = App(name="models", help="Manage the built-in entailment model.", sort_key=9)
app.command(models)
keys = App(name="keys", help="Manage the keys of teams.", sort_key=9)
app.command(keys)


def _do(work: Coroutine[Any, Any, Exit | None], process_name: str = "windvane") -> Exit:
    from windvane.cli.error_handler import run_to_exit

    return run_to_exit(work, process_name)


@app.command(sort_key=1)
def demo(*, out: Out = RESULTS, model: Models = None, server: Server = None) -> Exit:
    """Run both kinds of study on a small model on this machine."""
    from windvane.cli.run import run_demo

    return _do(run_demo(out, model, server))


@app.command(sort_key=2)
def init(
    path: Annotated[Path, Parameter(help="The study file, or a folder for it.")] = Path("study.yaml"),
    /,
    *,
    examples: Annotated[bool, Parameter(help="Also copy the example studies.", show_default=False)] = False,
) -> Exit:
    """Write a starter study, and a JSON Schema for your editor."""
    from windvane.cli.init import write_starter

    return _do(write_starter(path, examples))


@app.command(sort_key=2.5)
def questions(
    document: Annotated[Path, Parameter(help="A PDF, DOCX, HTML, Markdown or text file, or a folder.")],
    /,
    *more: Annotated[Path, Parameter(help="More of them.")],
    model: Annotated[str, Parameter(help="The `provider/model` that writes. Test others than this one.")],
    count: Annotated[int, Parameter(help="How many questions to write.")] = 30,
    out: Annotated[Path, Parameter(help="The table to write, as CSV or XLSX.")] = Path("questions.csv"),
    unanswerable: Annotated[float, Parameter(help="The share that the documents must not answer.")] = 0.2,
    budget_usd: Annotated[float | None, Parameter(help="No call is made that would pass it.")] = None,
    dry_run: Annotated[bool, Parameter(help="Only say what it would cost.", show_default=False)] = False,
    max_tokens: Annotated[int, Parameter(help="The longest reply, reasoning included.")] = 2_048,
    seed: Annotated[int, Parameter(help="Another gives other questions.")] = 0,
    checker: Annotated[
        Literal["lexical"] | None, Parameter(help="Check keys without the built-in model.")
    ] = None,
    encoding: Encoding = None,
    server: Server = None,
    json: Json = False,
) -> Exit:
    """Have a model write a question table from your documents, for you to edit."""
    from windvane.cli.questions import write_table

    fields: dict[str, object] = {"model": model, "count": count, "unanswerable": unanswerable, "seed": seed}
    fields |= {"budget_usd": budget_usd, "checker": checker, "params": {"max_tokens": max_tokens}}
    return _do(
        write_table(
            [document, *more], fields, out, dry_run=dry_run, encoding=encoding, server=server, json=json
        )
    )


@app.command(sort_key=3)
def plan(
    study: StudyPath,
    /,
    *,
    model: Models = None,
    baseline_series: BaselineSeries = None,
    column: Columns = None,
    encoding: Encoding = None,
    server: Server = None,
    json: Json = False,
) -> Exit:
    """Say what a study would cost and could show. No model is called."""
    from windvane.cli.plan import show_plan

    return _do(show_plan(study, model, baseline_series, column, encoding, server, json))


@app.command(sort_key=4)
def run(
    study: StudyPath,
    /,
    *,
    out: Out = RESULTS,
    model: Models = None,
    baseline_series: BaselineSeries = None,
    tag: Tags = None,
    column: Columns = None,
    encoding: Encoding = None,
    server: Server = None,
    json: Json = False,
) -> Exit:
    """Run a study, and write its result and its report."""
    from windvane.cli.run import run_study

    return _do(run_study(study, out, model, baseline_series, tag, column, encoding, server, json))


@app.command(sort_key=5)
def prompts(
    study: StudyPath,
    /,
    *,
    format: Annotated[
        Literal["jsonl", "openai-batch"], Parameter(help="Trials, or requests for OpenAI's Batch API.")
    ] = "jsonl",
    out: Annotated[Path | None, Parameter(help="The file to write. Default: standard output.")] = None,
    model: Annotated[str | None, Parameter(help="Which of the study's models, if it has several.")] = None,
    column: Columns = None,
    encoding: Encoding = None,
) -> Exit:
    """Write a study's prompts, for inference of your own."""
    from windvane.cli.prompts import write_prompts

    return _do(write_prompts(study, format, out, model, column, encoding))


@app.command(sort_key=6)
def score(
    file: Annotated[Path, Parameter(help="A scoring request, an export, another tool's log or a table.")],
    /,
    *more: Annotated[Path, Parameter(help="More files, to be scored together with it.")],
    study: Annotated[Path | None, Parameter(help="A study file with the questions and the rules.")] = None,
    keep: Annotated[bool, Parameter(help="Store them as a run.", show_default=False)] = False,
    name: Annotated[
        str | None, Parameter(help="That run's series. Default: the study's, or the file's name.")
    ] = None,
    baseline_series: BaselineSeries = None,
    tag: Tags = None,
    column: Columns = None,
    encoding: Encoding = None,
    out: Out = RESULTS,
    server: Server = None,
    json: Json = False,
) -> Exit:
    """Score answers that you already have."""
    from windvane.cli.keep import keep_files
    from windvane.cli.score import score_files

    arguments = ([file, *more], study, out, server, json, encoding, column)
    if keep or name or tag or baseline_series:  # These mean something only for a stored run.
        return _do(keep_files(*arguments, name=name, tags=tag, baseline_series=baseline_series))
    return _do(score_files(*arguments))


@app.command(sort_key=8)
def serve(
    service: Annotated[
        Literal["all", "prompts", "gateway", "scoring", "runs", "worker"],
        Parameter(help="`runs` is the API and the pages without a worker."),
    ] = "all",
    /,
    *,
    host: Annotated[str, Parameter(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Parameter(help="The port to listen on.")] = 8000,
) -> Exit:
    """Serve the HTTP API and the pages, or one service alone."""
    from windvane.cli.serve import serve_until_stopped

    return _do(serve_until_stopped(service, host, port), f"windvane-{service}")


@app.command(sort_key=9)
def openapi(
    folder: Annotated[Path, Parameter(help="Where the files go.")],
    /,
    *,
    check: Annotated[bool, Parameter(help="Only say whether they are current.", show_default=False)] = False,
) -> Exit:
    """Write each service's OpenAPI file."""
    from windvane.cli.openapi import write_openapi

    return _do(write_openapi(folder, check))


@models.command
def fetch() -> Exit:
    """Download it now. With WINDVANE_MODELS_DIR, into a folder for machines without a hub."""
    from windvane.cli.models import fetch_models

    return _do(fetch_models())


@keys.command
def new(
    name: Annotated[str, Parameter(help="Whose it is, as the audit log will show it.")],
    /,
    *,
    team: Annotated[str, Parameter(help="Whose runs it sees, and whose budget it spends.")],
    role: Annotated[Literal["reader", "runner", "admin"], Parameter(help="What it may do.")],
    file: Annotated[Path | None, Parameter(help="The keys file. Default: WINDVANE_KEYS_FILE.")] = None,
) -> Exit:
    """Print a new key once, and add its hash to the keys file."""
    from windvane.cli.keys import new_key

    return _do(new_key(name, team, role, file))


@runs.command(name="list", sort_key=1)
def list_(
    *,
    name: Annotated[str | None, Parameter(help="Only the runs of this study.")] = None,
    status: Annotated[
        Literal["queued", "running", "paused", "succeeded", "failed", "cancelled"] | None,
        Parameter(help="Only the runs with this status."),
    ] = None,
    tag: Tags = None,
    limit: Annotated[int, Parameter(help="The most runs to show.")] = 20,
    server: Server = None,
    json: Json = False,
) -> Exit:
    """List runs, the newest first."""
    from windvane.cli.stored_runs import list_runs

    return _do(list_runs(name, status, tag, limit, server, json))


@runs.command(sort_key=2)
def show(
    run: RunId,
    /,
    *,
    out: Annotated[Path | None, Parameter(help="Also write its result and report to this folder.")] = None,
    server: Server = None,
    json: Json = False,
) -> Exit:
    """Show a run and its result."""
    from windvane.cli.stored_runs import show_run

    return _do(show_run(run, out, server, json))


@runs.command(sort_key=3)
def resume(
    run: RunId,
    /,
    *,
    budget_usd: Annotated[float | None, Parameter(help="A new budget for the whole run.")] = None,
    out: Out = RESULTS,
    server: Server = None,
    json: Json = False,
) -> Exit:
    """Carry on with what is missing or failed."""
    from windvane.cli.run import resume_run

    return _do(resume_run(run, budget_usd, out, server, json))


@runs.command(sort_key=4)
def rescore(
    run: RunId,
    /,
    *,
    study: Annotated[Path | None, Parameter(help="A study file with new answer keys or rules.")] = None,
    encoding: Encoding = None,
    out: Out = RESULTS,
    server: Server = None,
    json: Json = False,
) -> Exit:
    """Score the stored answers again."""
    from windvane.cli.run import rescore_run

    return _do(rescore_run(run, study, encoding, out, server, json))


@runs.command(sort_key=4)
def review(
    run: RunId,
    /,
    *,
    question: Annotated[str | None, Parameter(help="Every reply to this question, sure or not.")] = None,
    server: Server = None,
) -> Exit:
    """Check the grades and claims that the grader is unsure of."""
    from windvane.cli.review import review_run

    return _do(review_run(run, question, server, is_audit=False))


@runs.command(sort_key=4)
def audit(run: RunId, /, *, server: Server = None) -> Exit:
    """Grade replies drawn at random, which corrects the figures and narrows their intervals."""
    from windvane.cli.review import review_run

    return _do(review_run(run, None, server, is_audit=True))


@runs.command(sort_key=5)
def cancel(run: RunId, /, *, server: Server = None, json: Json = False) -> Exit:
    """Stop a run, and keep what was answered."""
    from windvane.cli.stored_runs import cancel_run

    return _do(cancel_run(run, server, json))


@runs.command(sort_key=6)
def compare(
    run: RunId,
    baseline: Annotated[str, Parameter(help="The id of the earlier run.")],
    /,
    *,
    server: Server = None,
    json: Json = False,
) -> Exit:
    """Compare a run with an earlier one, question by question."""
    from windvane.cli.stored_runs import compare_runs

    return _do(compare_runs(run, baseline, server, json))


@runs.command(sort_key=7)
def reference(run: RunId, /, *, server: Server = None) -> Exit:
    """Accept a run as it is: later ones of its series are held against it."""
    from windvane.cli.stored_runs import name_reference

    return _do(name_reference(run, server))


@runs.command(sort_key=8)
def export(
    run: RunId,
    /,
    *,
    format: Annotated[
        Literal["jsonl", "xlsx", "csv", "junit"], Parameter(help="The kind of file.")
    ] = "jsonl",
    out: Annotated[Path | None, Parameter(help="The file to write. Default: standard output.")] = None,
    server: Server = None,
) -> Exit:
    """Write out every response of a run."""
    from windvane.cli.stored_runs import export_run

    return _do(export_run(run, format, out, server))


@runs.command(sort_key=9)
def delete(run: RunId, /, *, server: Server = None) -> Exit:
    """Erase a run and its responses."""
    from windvane.cli.stored_runs import delete_run

    return _do(delete_run(run, server))
