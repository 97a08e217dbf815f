"""A draft takes in what its form sent, and reads its files."""

from msgspec.structs import replace

from windvane.formats.columns import read_choices
from windvane.formats.names import join_first
from windvane.web.forms import Form
from windvane.web.site import Site
from windvane.web.study_form import DEFAULTS, names
from windvane_api import AsyncClient, Document, ProblemError
from windvane_api.drafts import DRAFT_DAYS, Draft, Upload
from windvane_api.problems import errors_at
from windvane_api.wire import require_distinct

_NOT_KEPT = ("action", "drop_document", "estimated", "idempotency_key")


async def load(site: Site, draft_id: str) -> Draft | None:
    try:
        return await site.runs.draft(draft_id)
    except ProblemError as error:
        if error.problem.status not in (400, 404):
            raise
        return None


async def take_in(site: Site, draft: Draft, form: Form) -> None:
    """A refused file stays a fault until it is replaced, dropped, or read with another encoding."""
    draft.fields = {name: value for name, value in form.fields.items() if name not in _NOT_KEPT}
    if "drop_document" in form.fields:
        draft.document = None
        draft.refused.pop("document", None)
    chosen = {
        "document": [*form.files.get("document", ()), *form.files.get("folder", ())],
        "questions": form.files.get("questions", []),
    }
    waiting = draft.refused | {field: uploads for field, uploads in chosen.items() if uploads}
    draft.refused, draft.faults = {}, {}
    for field, uploads in waiting.items():
        try:
            await _read(draft, field, uploads, site.client("prompts"))
        except ProblemError as error:
            draft.refused[field] = uploads
            draft.faults[field] = [error.problem.detail, *error.problem.others]


async def _read(draft: Draft, field: str, uploads: list[Upload], prompts: AsyncClient) -> None:
    encoding = draft.fields.get("encoding")
    if field == "document":
        draft.document = None
        draft.document = await _read_documents(uploads, encoding, prompts)
        return
    draft.questions, upload = [], uploads[-1]
    columns = read_choices(names(draft.fields.get("columns", "")))
    with errors_at(file=upload.name):
        table = await prompts.read_question_table(upload.data, encoding=encoding, columns=columns)
    draft.questions, draft.table_warnings, draft.table_name = table.questions, table.warnings, upload.name


async def _read_documents(uploads: list[Upload], encoding: str | None, prompts: AsyncClient) -> Document:
    first, *others = uploads
    name = join_first(list(dict.fromkeys(upload.name.partition("/")[0] for upload in uploads)), 3)
    if others:
        require_distinct("file name", (upload.name for upload in uploads))
        document = await prompts.read_corpus({each.name: each.data for each in uploads}, encoding=encoding)
    else:
        with errors_at(file=first.name):
            document = await prompts.read_document(first.data, encoding=encoding)
    return replace(document, name=name)


async def form_values(site: Site, draft_id: str, draft: Draft) -> dict[str, object]:
    try:
        known_models = await site.client("gateway").models()
    except ProblemError:  # They are only suggestions.
        known_models = []
    return {
        "address": f"/ui/drafts/{draft_id}",
        "draft": draft,
        "fields": draft.fields or DEFAULTS,
        "known_models": known_models,
        "days": DRAFT_DAYS,
    }
