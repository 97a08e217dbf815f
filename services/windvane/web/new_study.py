"""Starting a study: the form, the estimate, and only then the run.

A browser forgets chosen files once a form is sent. So what was read from them travels on in a hidden
field, and no replica has to keep anything between the estimate and the start.
"""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Mapping
from typing import TypeVar
from uuid import uuid4

import msgspec
from litestar import Response, get, post
from litestar.response import Redirect
from markupsafe import Markup

from windvane.chassis.decoding import decode
from windvane.chassis.service import Injected
from windvane.formats.columns import read_choices
from windvane.formats.names import join_first
from windvane.formats.tree import Tree
from windvane.web.forms import AnyRequest, Form, Upload
from windvane.web.site import Site, see_other
from windvane_api import AsyncClient, Document, ProblemError, Question, Study
from windvane_api.problems import errors_at, invalid
from windvane_api.wire import require_distinct
from windvane_api.writing import WrittenQuestions

T = TypeVar("T")

DEFAULTS = {"kind": "content", "repeats": "5", "variants": "5", "count": "30", "trials": "20"}


class Uploads(msgspec.Struct):
    """What has been read from the uploaded files so far."""

    document: Document | None = None
    questions: list[Question] = []
    table_name: str = ""
    table_warnings: list[str] = []
    written: WrittenQuestions | None = None

    async def read(self, form: Form, site: Site) -> None:
        """One bad file does not lose the other, which is read all the same."""
        encoding = form.fields.get("encoding")
        try:
            if documents := [*form.files.get("document", ()), *form.files.get("folder", ())]:
                self.document = await _read_documents(documents, encoding, site.client("prompts"))
        finally:
            for upload in form.files.get("questions", ()):
                columns = read_choices(_names(form.fields.get("columns", "")))
                with errors_at(file=upload.name):
                    table = await site.client("prompts").read_question_table(
                        upload.data, encoding=encoding, columns=columns
                    )
                self.questions, self.table_warnings = table.questions, table.warnings
                self.table_name = upload.name


async def _read_documents(uploads: list[Upload], encoding: str | None, prompts: AsyncClient) -> Document:
    first, *others = uploads
    name = join_first(list(dict.fromkeys(upload.name.partition("/")[0] for upload in uploads)), 3)
    if others:
        require_distinct("file name", (upload.name for upload in uploads))
        document = await prompts.read_corpus({each.name: each.data for each in uploads}, encoding=encoding)
    else:
        with errors_at(file=first.name):
            document = await prompts.read_document(first.data, encoding=encoding)
    return msgspec.structs.replace(document, name=name)


def kept_uploads(form: Form) -> Uploads:
    kept = form.fields.get("uploads")
    uploads = _from_hidden_field(kept, Uploads) if kept else Uploads()
    if "drop_document" in form.fields:
        uploads.document = None
    return uploads


@get("/ui/new")
async def show_form(site: Injected[Site]) -> Response[str]:
    return await site.page("new", 200, refusal=None, **await form_values(site, DEFAULTS, Uploads()))


@post("/ui/new")
async def estimate_study(site: Injected[Site], request: AnyRequest) -> Response[str]:
    form = await Form.of(request)
    uploads = kept_uploads(form)
    try:
        await uploads.read(form, site)
        study = _study_from_form(form.fields, uploads)
        plan = await site.runs.estimate(study, probe=True)
    except ProblemError as error:
        values = await form_values(site, form.fields, uploads)
        return await site.page("new", error.problem.status, refusal=error, **values)
    values = await form_values(site, form.fields, uploads)
    # The key makes a second click on Start find the first click's run.
    start = {"study": _to_hidden_field(study), "idempotency_key": uuid4().hex}
    return await site.page("estimate", 200, study=study, plan=plan, start=start, **values)


@post("/ui/runs")
async def start_run(site: Injected[Site], request: AnyRequest) -> Redirect:
    fields = (await Form.of(request)).fields
    key = fields.get("idempotency_key", "")
    if "study" not in fields or not (key.isascii() and key.isalnum()):
        raise invalid("The form holds no study.", "Fill in a new one, and start it from its estimate.")
    run = await site.runs.submit(_from_hidden_field(fields["study"], Study), idempotency_key=key)
    return see_other(f"/ui/runs/{run.id}")


async def form_values(site: Site, fields: Mapping[str, str], uploads: Uploads) -> dict[str, object]:
    try:
        known_models = await site.client("gateway").models()
    except ProblemError:  # They are only suggestions.
        known_models = []
    return {
        "fields": fields,
        "uploads": uploads,
        "kept": _to_hidden_field(uploads),
        "known_models": known_models,
    }


def _study_from_form(fields: Mapping[str, str], uploads: Uploads) -> Study:
    def given(*names: str) -> dict[str, object]:
        return {name: fields[name] for name in names if name in fields}

    if not (models := _names(fields.get("models", ""))):
        raise invalid("No model is named.", "Write one as provider/model, such as `local/smollm2-135m`.")
    design = {"kind": fields.get("kind", DEFAULTS["kind"])} | given("system")
    analysis = {}
    if design["kind"] == "credibility":
        design |= given("trials") | {"manipulations": _names(fields.get("manipulations", "")) or None}
    elif uploads.questions:
        design |= given("repeats", "variants", "passages")
        design |= {"questions": uploads.questions, "document": uploads.document}
        design |= {"warnings": uploads.table_warnings}
        analysis = given("judge")
    else:
        raise invalid("There are no questions yet.", "Choose a question table, or have a model write one.")
    study = given("name", "budget_usd") | {
        "models": models,
        "design": design,
        "params": given("temperature", "max_tokens"),
        "analysis": analysis,
    }
    return Tree(None, "").convert(study, Study)


def _to_hidden_field(value: Uploads | Study) -> Markup:
    """A value for a hidden field, in letters that no browser changes on the way."""
    return Markup(urlsafe_b64encode(msgspec.json.encode(value)).decode())


def _from_hidden_field(field: str, into: type[T]) -> T:
    try:
        data = urlsafe_b64decode(field)
    except ValueError:
        raise invalid(
            "The form was damaged on its way.", "Load the page again, and fill it in anew."
        ) from None
    value: T = decode(data, into)
    return value


def _names(listed: str) -> list[str]:
    return list(dict.fromkeys(name.strip() for name in re.split(r"[,;\n]", listed) if name.strip()))


ROUTES = [show_form, estimate_study, start_run]
