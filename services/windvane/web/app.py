"""The pages for people. They are served beside runs, and call it like any other client."""

from litestar import Router

from windvane.chassis.service import Service
from windvane.chassis.settings import Settings
from windvane.web import comparing, grade_queue, run_pages, sign_in, starting
from windvane.web.errors import error_page
from windvane.web.site import Site


def service(settings: Settings) -> Service:
    site = Site(settings)
    guarded = Router(
        "/",
        route_handlers=[*run_pages.ROUTES, *comparing.ROUTES, *grade_queue.ROUTES, *starting.ROUTES],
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
