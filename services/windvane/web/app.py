"""The pages for people. They are served beside runs, and call it like any other client."""

from litestar import Response, Router
from litestar.exceptions import NotFoundException

from windvane.chassis.error_handler import as_problem
from windvane.chassis.service import Service
from windvane.chassis.settings import Settings
from windvane.web import compare, new_study, replies, review, run_pages, series, sign_in, write_questions
from windvane.web.forms import AnyRequest
from windvane.web.site import Site, page
from windvane_api.problems import not_found


def service(settings: Settings) -> Service:
    site = Site(settings)
    guarded = Router(
        "/",
        route_handlers=[
            *run_pages.ROUTES,
            *compare.ROUTES,
            *review.ROUTES,
            *replies.ROUTES,
            *series.ROUTES,
            *new_study.ROUTES,
            *write_questions.ROUTES,
        ],
        guards=[sign_in.guard(site)],
    )
    pages = Router(
        "/",
        route_handlers=[guarded, *sign_in.ROUTES, *new_study.SELF_GUARDED_ROUTES],
        opt={"public": True},
        include_in_schema=False,
        exception_handlers={Exception: error_page, sign_in.NotSignedInError: sign_in.ask_for_key},
    )
    return Service(
        "web", routes=[pages], dependencies={"site": site}, lifespan=site.connected, error_page=error_page
    )


def error_page(request: AnyRequest, error: Exception) -> Response[str]:
    if isinstance(error, NotFoundException):
        error = not_found("There is no such page.", "Check the address.")
    problem = as_problem(request, error)
    return page("error", problem.status, problem=problem)
