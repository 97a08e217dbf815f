"""What a service hands to the chassis."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Annotated, Any, TypeVar

from litestar import Request, Response
from litestar.di import Dependency
from litestar.params import SkipValidationMarker
from litestar.types import ControllerRouterHandler

T = TypeVar("T")

Injected = Annotated[T, Dependency(kind="named"), SkipValidationMarker()]
"""A handler's parameter that is filled from its service's `dependencies`, by name."""


async def _always() -> bool:
    return True


@dataclass(frozen=True)
class Service:
    name: str
    routes: Sequence[ControllerRouterHandler] = ()
    dependencies: Mapping[str, object] = field(default_factory=dict)

    lifespan: Callable[[], AbstractAsyncContextManager[object]] = nullcontext
    """Entered before the first request is handled, and left after the last."""

    ready: Callable[[], Awaitable[bool]] = _always
    """Whether it can do its work now. An exception counts as no."""

    drain: Callable[[], Awaitable[None] | None] = lambda: None
    """Called at shutdown while HTTP still works: stop taking work, and finish or hand back the rest."""

    error_page: Callable[[Request[Any, Any, Any], Exception], Response[Any]] | None = None
    """For a browser that asks for an address which no service has."""
