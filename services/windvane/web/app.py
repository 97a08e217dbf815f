"""The pages for people. They are served beside runs, and call it like any other client."""

from litestar import Response, Router

from windvane.chassis.error_handler import as_problem
from windvane.chassis.service import Service
from windvane.chassis.settings import Settings
from windvane.web import compare, new_study, review, run_pages, sign_in, write_questions
from windvane.web.forms import AnyRequest
from windvane.web.site import Site, page


def service(settings: Settings) -> Service:
    site = Site(settings)
    guarded = Router(
        "/",
        route_handlers=[
            *run_pages.ROUTES,
            *compare.ROUTES,
            *review.ROUTES,
            *new_study.ROUTES,
            *write_questions.ROUTES,
        ],
        guards=[sign_in.guard(site.keys)],
    )
    pages = Router(
        "/",
        route_handlers=[guarded, *sign_in.ROUTES],
        opt={"public": True},
        include_in_schema=False,
        exception_handlers={Exception: error_page, sign_in.NotSignedInError: sign_in.ask_for_key},
    )
    return Service("web", routes=[pages], dependencies={"site": site}, lifespan=site.connected)


def error_page(request: AnyRequest, error: Exception) -> Response[str]:
    problem = as_problem(request, error)
    return page("error", problem.status, problem=problem)
