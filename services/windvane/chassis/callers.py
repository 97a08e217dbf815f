"""On whose behalf the present request or job works. The stores read it, so no route has to pass it on."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Literal, get_args
from urllib.parse import parse_qsl, urlencode

from msgspec import Struct
from msgspec.structs import asdict, replace

from windvane.chassis.decoding import convert
from windvane_api.problems import ProblemError, errors_at
from windvane_api.teams import DEFAULT_TEAM
from windvane_api.wire import Name

Role = Literal["reader", "runner", "admin"]

ON_BEHALF_OF = "windvane-on-behalf-of"
"""The header in which one service tells another who asked."""


class Caller(Struct, frozen=True):
    role: Role
    team: Name = DEFAULT_TEAM
    name: Name | None = None
    """That of its key. A server without keys knows none."""

    @property
    def visible_team(self) -> str | None:
        """None for an admin, who sees all."""
        return None if self.role == "admin" else self.team

    def has_role(self, role: Role) -> bool:
        return get_args(Role).index(self.role) >= get_args(Role).index(role)

    def require_role(self, role: Role) -> None:
        if not self.has_role(role):
            cause = f"The key {self.name!r} has the role {self.role}, and this needs the role {role}."
            raise ProblemError.of(403, "forbidden", cause, "Ask whoever runs this server for such a key.")

    def to_header(self) -> dict[str, str]:
        return {ON_BEHALF_OF: urlencode({name: value for name, value in asdict(self).items() if value})}

    @staticmethod
    def from_header(value: str) -> "Caller":
        with errors_at(path=(ON_BEHALF_OF,)):
            return convert(dict(parse_qsl(value)), Caller)


OPERATOR = Caller("admin")
"""Windvane itself, and whoever calls a server that has no keys."""

current: ContextVar[Caller | None] = ContextVar("caller", default=None)


def caller() -> Caller:
    """Code that runs for nobody gets nothing, rather than everything."""
    if (found := current.get()) is None:
        raise LookupError("This work is not done on anyone's behalf")
    return found


@contextmanager
def acting_as(who: Caller) -> Iterator[None]:
    before = current.set(who)
    try:
        yield
    finally:
        current.reset(before)


def acting_for_team(team: str) -> AbstractContextManager[None]:
    """What an admin does to a team's run is held to that team's data and limits."""
    return acting_as(replace(caller(), team=team, role="runner"))
