"""Having the questions of a new study written: the estimate, a page for each step, and then the table."""

import asyncio

from litestar import Response, post
from msgspec.structs import replace

from windvane.chassis.service import Injected
from windvane.formats.question_writer import write_csv, write_xlsx
from windvane.formats.tree import Tree
from windvane.report import written_questions
from windvane.web.forms import AnyRequest, Form
from windvane.web.new_study import form_values, kept_uploads
from windvane.web.site import PRIVATE, Site
from windvane_api import ProblemError
from windvane_api.problems import invalid
from windvane_api.writing import WriteRequest

_DRAFTS_A_STEP = 8
_FIELDS = {"writer": "model", "count": "count", "writer_budget_usd": "budget_usd"}
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@post("/ui/questions")
async def write_step(site: Injected[Site], request: AnyRequest) -> Response[str]:
    """Without `go`, only the estimate."""
    form = await Form.of(request)
    uploads, going = kept_uploads(form), "go" in form.fields
    fields = {
        name: value for name, value in form.fields.items() if name not in ("go", "uploads", "drop_document")
    }
    try:
        await uploads.read(form, site)
        if uploads.document is None:
            raise invalid("There is nothing to write questions about.", "Choose a document.")
        if "writer" not in fields:
            raise invalid("No model is named to write the questions.", "Write one as provider/model.")
        given = {name: fields[field] for field, name in _FIELDS.items() if field in fields}
        job = Tree(None, "").convert(given | {"document": uploads.document}, WriteRequest)
        job = replace(
            job, max_drafts=_DRAFTS_A_STEP if going else 0, so_far=uploads.written if going else None
        )
        uploads.written = written = await site.client("prompts").write_questions(job)
    except ProblemError as error:
        return await site.page(
            "new", error.problem.status, refusal=error, **await form_values(site, fields, uploads)
        )
    if written.status != "unfinished" and written.questions:
        uploads.questions, uploads.table_warnings = written.questions, []
        uploads.table_name = f"The table by {job.model}"
    values = await form_values(site, fields, uploads)
    return await site.page("writing", 200, written=written, words=written_questions, going=going, **values)


@post("/ui/questions/table", status_code=200)
async def download_table(request: AnyRequest) -> Response[bytes]:
    form = await Form.of(request)
    if not (questions := kept_uploads(form).questions):
        raise invalid("The form holds no questions.", "Have them written first.")
    is_csv = form.fields.get("format") == "csv"
    saved_as = {"Content-Disposition": f'attachment; filename="questions.{"csv" if is_csv else "xlsx"}"'}
    table = await asyncio.to_thread(write_csv if is_csv else write_xlsx, questions)
    return Response(table, media_type="text/csv" if is_csv else _XLSX, headers=PRIVATE | saved_as)


ROUTES = [write_step, download_table]
