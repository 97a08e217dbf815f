"""The faults of a table's rows, gathered so that a person can mend them all at once."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from windvane_api.problems import Problem, ProblemError

_MOST = 100


class Faults:
    def __init__(self) -> None:
        self._found: list[Problem] = []

    @contextmanager
    def collecting(self) -> Iterator[None]:
        try:
            yield
        except ProblemError as error:
            self._found.append(error.problem)
            if len(self._found) == _MOST or error.problem.code == "limit_exceeded":
                self.raise_if_any()

    def raise_if_any(self) -> None:
        """As the first of them, with the rest as its `others`."""
        if self._found:
            first, *others = self._found
            raise ProblemError(replace(first, others=[each.detail for each in others]))
