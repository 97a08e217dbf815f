"""A failure as a page."""

from litestar import Response

from windvane.chassis.error_handler import as_problem
from windvane.web.forms import AnyRequest
from windvane.web.rendering import page


def error_page(request: AnyRequest, error: Exception) -> Response[str]:
    problem = as_problem(request, error)
    return page("error", problem.status, problem=problem)
