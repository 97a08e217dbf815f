"""The scoring service: responses in, figures out. It keeps nothing."""

import loky
from litestar import Router
from litestar.types import ASGIApp

from windvane.chassis.service import Service
from windvane.chassis.service_client import ServiceClient
from windvane.chassis.settings import Settings
from windvane.scoring import judge_sample, model_need, pass_chance, power, stopping_point
from windvane.scoring.admission import AdmissionMiddleware
from windvane.scoring.content import routes as content
from windvane.scoring.credibility import routes as credibility
from windvane.scoring.entailment.model import shared_model
from windvane.scoring.faithfulness import routes as faithfulness
from windvane.scoring.grader_error import judge_audit
from windvane.scoring.grading import routes as grading
from windvane.scoring.importers import routes as importers
from windvane.scoring.work_queue import WorkQueue
from windvane_api.problems import invalid

_QUEUED_REQUESTS = 64


def service(settings: Settings) -> Service:
    gateway = ServiceClient(settings, "gateway")  # For a judge.
    routes = [
        *grading.ROUTES,
        *content.ROUTES,
        *credibility.ROUTES,
        *faithfulness.ROUTES,
        *model_need.ROUTES,
        *judge_sample.ROUTES,
        *judge_audit.ROUTES,
        *power.ROUTES,
        *pass_chance.ROUTES,
        *stopping_point.ROUTES,
        *importers.ROUTES,
    ]
    queue = _work_queue(settings)

    def admission(app: ASGIApp) -> ASGIApp:  # Litestar would copy the arguments of a partial.
        return AdmissionMiddleware(app, queue)

    return Service(
        "scoring",
        routes=[Router("/", route_handlers=routes, middleware=[admission], opt={"errors": (429,)})],
        dependencies={"gateway": gateway, "entailment": shared_model(settings.models_dir)},
        lifespan=lambda: gateway,
    )


def _work_queue(settings: Settings) -> WorkQueue:
    """A further process takes 100 MB, so scoring is sparing with them where it is not alone."""
    named = _count(settings, "WINDVANE_SCORING_CORES")
    cores = named or loky.cpu_count()
    processes = cores - 1
    if not named and settings.scoring_url and settings.scoring_url == settings.prompts_url:
        # One keeps the rules from slowing down the gateway's calls.
        processes = min(processes, int(settings.scoring_url == settings.gateway_url))
    return WorkQueue(cores, _count(settings, "WINDVANE_SCORING_QUEUE") or _QUEUED_REQUESTS, processes)


def _count(settings: Settings, name: str) -> int | None:
    if (text := settings.env.get(name)) is None:
        return None
    if not (text.isdecimal() and len(text) < 6 and int(text)):
        raise invalid(f"{name} is not a count.", "Set it to a whole number from 1 to 99999, or unset it.")
    return int(text)
