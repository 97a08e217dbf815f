"""Having the questions of a new study written: the estimate, a page for each step, and then the table."""

import asyncio
from typing import Literal

from litestar import Response, get
from litestar.params import FromPath, FromQuery
from msgspec.structs import replace

from windvane.chassis.service import Injected
from windvane.formats.question_writer import write_csv, write_xlsx
from windvane.formats.tree import Tree
from windvane.formats.xlsx_writer import XLSX
from windvane.report import written_questions
from windvane.web.drafts import form_values
from windvane.web.site import PRIVATE, Site, see_other
from windvane.web.study_form import SETTINGS
from windvane_api import ProblemError
from windvane_api.drafts import Draft
from windvane_api.problems import invalid
from windvane_api.writing import WriteRequest

_DRAFTS_A_STEP = 8
_FIELDS = {"writer": "model", "count": "count", "writer_budget_usd": "budget_usd"}
_REMEDIES = {
    "count": "Write a whole number above 0, and not too large.",
    "writer_budget_usd": SETTINGS["budget_usd"].remedy,
}


async def write_step(site: Site, draft_id: str, draft: Draft, *, going: bool) -> Response[str]:
    """Unless it is `going`, only the estimate."""
    if draft.document is None:
        draft.faults.setdefault("document", ["There is nothing to write questions about. Choose a document."])
    elif "writer" not in draft.fields:
        draft.faults["writer"] = ["No model is named to write the questions. Write one as provider/model."]
    else:
        try:
            await _write(site, draft, going)
        except ProblemError as error:
            path = error.problem.path
            field = next((name for name, own in _FIELDS.items() if path[:1] == (own,)), "writer")
            problem = error.problem
            draft.faults[field] = [
                _REMEDIES[field]
                if problem.code != "unpriced_model" and field in _REMEDIES
                else problem.detail
            ]
    await site.runs.save_draft(draft_id, draft)
    if draft.faults.keys() - {"questions"}:
        return see_other(f"/ui/drafts/{draft_id}")
    values = await form_values(site, draft_id, draft)
    return await site.page(
        "writing", 200, written=draft.written, words=written_questions, going=going, **values
    )


async def _write(site: Site, draft: Draft, going: bool) -> None:
    given = {name: draft.fields[field] for field, name in _FIELDS.items() if field in draft.fields}
    job = Tree(None, "").convert(given | {"document": draft.document}, WriteRequest)
    job = replace(job, max_drafts=_DRAFTS_A_STEP if going else 0, so_far=draft.written if going else None)
    draft.written = written = await site.client("prompts").write_questions(job)
    if written.status != "unfinished" and written.questions:
        draft.questions, draft.table_warnings = written.questions, []
        draft.table_name = f"The table by {job.model}"
        draft.refused.pop("questions", None)
        draft.faults.pop("questions", None)


@get("/ui/drafts/{draft_id:str}/questions")
async def download_table(
    site: Injected[Site], draft_id: FromPath[str], format: FromQuery[Literal["xlsx", "csv"]]
) -> Response[bytes]:
    if not (questions := (await site.runs.draft(draft_id)).questions):
        raise invalid("The draft holds no questions.", "Have them written first.")
    saved_as = {"Content-Disposition": f'attachment; filename="questions.{format}"'}
    table = await asyncio.to_thread(write_csv if format == "csv" else write_xlsx, questions)
    return Response(table, media_type="text/csv" if format == "csv" else XLSX, headers=PRIVATE | saved_as)


ROUTES = [download_table]
