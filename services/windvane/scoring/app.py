"""The scoring service: responses in, figures out. It keeps nothing."""

from windvane.chassis.service import Service
from windvane.chassis.service_client import ServiceClient
from windvane.chassis.settings import Settings
from windvane.scoring import judge_sample, model_need, pass_chance, power
from windvane.scoring.content import routes as content
from windvane.scoring.credibility import routes as credibility
from windvane.scoring.entailment.model import shared_model
from windvane.scoring.faithfulness import routes as faithfulness
from windvane.scoring.grader_error import judge_audit
from windvane.scoring.grading import routes as grading
from windvane.scoring.importers import routes as importers


def service(settings: Settings) -> Service:
    gateway = ServiceClient(settings, "gateway")  # For a judge.
    return Service(
        "scoring",
        routes=[
            *grading.ROUTES,
            *content.ROUTES,
            *credibility.ROUTES,
            *faithfulness.ROUTES,
            *model_need.ROUTES,
            *judge_sample.ROUTES,
            *judge_audit.ROUTES,
            *power.ROUTES,
            *pass_chance.ROUTES,
            *importers.ROUTES,
        ],
        dependencies={"gateway": gateway, "entailment": shared_model(settings.models_dir)},
        lifespan=lambda: gateway,
    )
