"""What one job works on."""

from dataclasses import dataclass
from typing import Self

from windvane.runs.backend import Backend
from windvane.runs.layout import Layout
from windvane.runs.store.runs import RunRow


@dataclass
class Turn:
    backend: Backend
    run: RunRow
    """As it stood when this job last read or changed it."""
    layout: Layout
    progressed: bool = False
    """Whether this job has stored anything."""

    @classmethod
    async def of(cls, backend: Backend, run: RunRow) -> Self:
        return cls(backend, run, await backend.layout(run))

    def stored(self, run: RunRow) -> None:
        self.run, self.progressed = run, True
