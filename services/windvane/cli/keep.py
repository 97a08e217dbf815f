"""`windvane score --keep`."""

from pathlib import Path

from windvane.chassis.decoding import convert
from windvane.cli.exit_status import Exit
from windvane.cli.hosting import connect
from windvane.cli.inputs.flags import read_tags
from windvane.cli.inputs.score_request import gather_request
from windvane.cli.inputs.study_file import read_name_and_tags, read_study_or_rules
from windvane.cli.outputs import prepare_folder
from windvane.cli.run import follow_run
from windvane.cli.terminal import print_status
from windvane.formats.columns import read_choices
from windvane.formats.names import as_name
from windvane_api.imports import ImportRequest
from windvane_api.problems import invalid
from windvane_api.responses import shared_fields


async def keep_files(
    paths: list[Path],
    study_path: Path | None,
    out: Path,
    server: str | None,
    json: bool,
    encoding: str | None,
    columns: list[str] | None,
    *,
    name: str | None = None,
    tags: list[str] | None = None,
    baseline_series: str | None = None,
) -> Exit:
    study = await read_study_or_rules(study_path, encoding) if study_path else None
    own_name, own_tags = read_name_and_tags(study_path, encoding) if study_path else (None, {})
    async with connect(None, ["prompts", "scoring"]) as own:
        request = await gather_request(paths, study, own.client, encoding, read_choices(columns))
    if request.partial or request.missing_baseline or request.look:
        raise invalid(
            "A run cannot be kept with `partial`, `missing_baseline` or `look`.", "Score it without --keep."
        )
    if baseline_series is not None:
        request.analysis.baseline_series, request.analysis.baseline_run = baseline_series, None
    labels = {"name": name or own_name or as_name(paths[0].stem), "tags": own_tags | read_tags(tags)}
    head = convert(shared_fields(request, ImportRequest, frozenset({"responses"})) | labels, ImportRequest)
    prepare_folder(out)
    async with connect(server) as windvane:
        run = await windvane.client.import_run(head, request.responses, wait=False)
        print_status(f"Run {run.id} of {run.name}: {run.progress.total:,} answers are kept.")
        return await follow_run(run.id, windvane, out, server, json)
