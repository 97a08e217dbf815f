"""Starting a study: the form, the estimate, and only then the run."""

from collections.abc import Mapping
from uuid import uuid4

from litestar import Response, get, post
from litestar.response import Redirect

from windvane.chassis.service import Injected
from windvane.web.forms import AnyRequest, Form
from windvane.web.rendering import see_other
from windvane.web.site import Site
from windvane.web.study_form import DEFAULTS, Materials, packed, study_of, unpacked
from windvane_api import ProblemError, Study
from windvane_api.problems import invalid


@get("/ui/new")
async def show_form(site: Injected[Site]) -> Response[str]:
    return await site.page("new", 200, refusal=None, **await _form_values(site, DEFAULTS, Materials()))


@post("/ui/new")
async def estimate_study(site: Injected[Site], request: AnyRequest) -> Response[str]:
    form = await Form.of(request)
    kept = form.fields.get("materials")
    materials = unpacked(kept, Materials) if kept else Materials()
    if "drop_document" in form.fields:
        materials.document = None
    try:
        if form.files:
            await materials.take(form.files, site.client("prompts"))
        study = study_of(form.fields, materials)
        plan = await site.runs.estimate(study, probe=True)
    except ProblemError as error:
        values = await _form_values(site, form.fields, materials)
        return await site.page("new", error.problem.status, refusal=error, **values)
    values = await _form_values(site, form.fields, materials)
    # The key makes a second click on Start find the first click's run.
    start = {"study": packed(study), "idempotency_key": uuid4().hex}
    return await site.page("estimate", 200, study=study, plan=plan, start=start, **values)


@post("/ui/runs")
async def start_run(site: Injected[Site], request: AnyRequest) -> Redirect:
    fields = (await Form.of(request)).fields
    key = fields.get("idempotency_key", "")
    if "study" not in fields or not (key.isascii() and key.isalnum()):
        raise invalid("The form holds no study. Fill in a new one, and start it from its estimate.")
    run = await site.runs.submit(unpacked(fields["study"], Study), idempotency_key=key)
    return see_other(f"/ui/runs/{run.id}")


async def _form_values(site: Site, fields: Mapping[str, str], materials: Materials) -> dict[str, object]:
    try:
        known_models = await site.client("gateway").models()
    except ProblemError:  # They are only suggestions.
        known_models = []
    return {"fields": fields, "materials": materials, "kept": packed(materials), "known_models": known_models}


ROUTES = [show_form, estimate_study, start_run]
