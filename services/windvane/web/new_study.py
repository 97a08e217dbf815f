"""Starting a study. It is a draft on the server, with an address of its own, until its run starts."""

import asyncio
from hashlib import blake2b
from uuid import uuid4

import msgspec
from litestar import Response, get, post
from litestar.params import FromPath, FromQuery
from litestar.response import Redirect

from windvane.chassis.service import Injected
from windvane.web import drafts, sign_in, study_form
from windvane.web.forms import AnyRequest, Form
from windvane.web.site import Site, see_other
from windvane.web.study_form import Faults
from windvane.web.write_questions import write_step
from windvane_api import ProblemError, Study, limits
from windvane_api.drafts import Draft


@get("/ui/new", opt={"role": "runner"})
async def show_empty_form(site: Injected[Site]) -> Response[str]:
    """Nothing is stored before the form is sent."""
    return await site.page("new", 200, **await drafts.form_values(site, uuid4().hex, Draft()))


@get("/ui/drafts/{draft_id:str}")
async def show_draft(
    site: Injected[Site], draft_id: FromPath[str], new: FromQuery[bool] = False
) -> Response[str]:
    draft = (await drafts.load(site, draft_id) or Draft()) if new else await site.runs.draft(draft_id)
    return await site.page("new", 200, **await drafts.form_values(site, draft_id, draft))


@get("/ui/drafts/{draft_id:str}/estimate", opt={"role": "runner"})
async def show_estimate(
    site: Injected[Site], draft_id: FromPath[str], changed: FromQuery[bool] = False
) -> Response[str]:
    draft = await site.runs.draft(draft_id)
    if not (draft.run or draft.faults or study_form.field_faults(draft)):
        try:
            study = study_form.study_of(draft)
            plan = await site.runs.estimate(study, probe=True)
        except ProblemError as error:
            draft.faults = await _model_faults(site, draft, {}) or study_form.place_fault(error.problem)
            await site.runs.save_draft(draft_id, draft)
        else:
            # The key makes a second click on Start find the first click's run.
            start = {"estimated": _fingerprint(study), "idempotency_key": uuid4().hex}
            values = await drafts.form_values(site, draft_id, draft)
            return await site.page(
                "estimate", 200, study=study, plan=plan, start=start, changed=changed, **values
            )
    return see_other(f"/ui/drafts/{draft_id}")


@post("/ui/drafts/{draft_id:str}")
async def send_form(site: Injected[Site], draft_id: FromPath[str], request: AnyRequest) -> Response[str]:
    return await sign_in.with_form(site, request, lambda form: _take_form(site, draft_id, form))


@post("/ui/runs/{run_id:str}/again")
async def change_study(site: Injected[Site], run_id: FromPath[str]) -> Redirect:
    draft_id = uuid4().hex
    await site.runs.save_draft(draft_id, study_form.draft_of(await site.runs.study(run_id)))
    return see_other(f"/ui/drafts/{draft_id}")


async def _take_form(site: Site, draft_id: str, form: Form) -> Response[str]:
    draft, action = await drafts.load(site, draft_id) or Draft(), form.fields.get("action")
    if draft.run:
        return see_other(f"/ui/runs/{draft.run}" if action == "start" else f"/ui/drafts/{draft_id}")
    await drafts.take_in(site, draft, form)
    if action in ("cost_of_writing", "write"):
        return await write_step(site, draft_id, draft, going=action == "write")
    if study_form.kind_of(draft.fields) == "credibility":
        draft.faults = {}  # They are those of files, which it does not use.
    draft.faults |= study_form.field_faults(draft)
    if draft.faults:
        draft.faults |= await _model_faults(site, draft, draft.faults)
    elif action == "start":
        draft = await _start(site, draft, form)
    await site.runs.save_draft(draft_id, draft)
    if draft.run:
        return see_other(f"/ui/runs/{draft.run}")
    onward = "" if draft.faults else "/estimate?changed=true" if action == "start" else "/estimate"
    return see_other(f"/ui/drafts/{draft_id}{onward}")


async def _start(site: Site, draft: Draft, form: Form) -> Draft:
    """Only the very study that was estimated starts."""
    key = form.fields.get("idempotency_key", "")
    try:
        study = study_form.study_of(draft)
        if form.fields.get("estimated") == _fingerprint(study) and key.isascii() and key.isalnum():
            return Draft(run=(await site.runs.submit(study, idempotency_key=key)).id)
    except ProblemError as error:
        draft.faults = study_form.place_fault(error.problem)
    return draft


async def _model_faults(site: Site, draft: Draft, known: Faults) -> Faults:
    """Each model is tried alone, since an estimate stops at its first fault."""
    kind, fields = study_form.kind_of(draft.fields), draft.fields
    budget = {name: fields[name] for name in ["budget_usd"] if name in fields and name not in known}
    models = [("models", each) for each in study_form.subjects(draft)[: limits.MODELS]]
    if kind == "content" and "judge" in fields and "judge" not in known:
        models.append(("judge", fields["judge"]))

    async def check(field: str, model: object) -> Faults:
        try:
            await site.runs.estimate(study_form.smallest_study(kind, model, budget), probe=True)
        except ProblemError as error:
            placed = study_form.place_fault(error.problem)
            return {name if name == "budget_usd" else field: each for name, each in placed.items()}
        return {}

    faults = Faults()
    for found in await asyncio.gather(*(check(*each) for each in models)):
        for name, messages in found.items():
            faults[name] = list(dict.fromkeys([*faults.get(name, []), *messages]))
    return faults


def _fingerprint(study: Study) -> str:
    return blake2b(msgspec.json.encode(study, order="sorted"), digest_size=16).hexdigest()


ROUTES = [show_empty_form, show_draft, show_estimate, change_study]
SELF_GUARDED_ROUTES = [send_form]
