"""What the runs service and its worker both work with: the database and the other three services."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import msgspec

from windvane.chassis.database import Database
from windvane.chassis.service_client import ServiceClient
from windvane.chassis.settings import Settings
from windvane.runs import store
from windvane.runs.deliveries import destinations
from windvane.runs.layout import Layout
from windvane.runs.store import Connection, Db, runs, studies
from windvane.runs.store.runs import RunRow
from windvane_api import limits
from windvane_api.generations import ModelCard
from windvane_api.problems import ProblemError, not_found
from windvane_api.studies import Study

_CACHED_STUDIES = 32
_CACHED_STUDY_BYTES = 32 * limits.MIB


class Backend:
    def __init__(self, settings: Settings) -> None:
        self.database = Database(settings, store.SCHEMA, store.MIGRATIONS)
        self.prompts = ServiceClient(settings, "prompts")
        self.gateway = ServiceClient(settings, "gateway")
        self.scoring = ServiceClient(settings, "scoring")
        self.destinations = destinations(settings)
        self.stopping = asyncio.Event()
        self._layouts: OrderedDict[tuple[str, int], tuple[Layout, int]] = OrderedDict()

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[None]:
        async with self.database, self.prompts, self.gateway, self.scoring:
            yield

    @property
    def db(self) -> Db:
        return self.database.pool

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Connection]:
        async with self.database.pool.acquire() as connection, connection.transaction():
            yield connection

    async def run(self, run_id: str) -> RunRow:
        if run := await runs.find(self.db, run_id):
            return run
        raise _no_run(run_id)

    @asynccontextmanager
    async def locked(self, run: RunRow) -> AsyncIterator[tuple[Connection, RunRow]]:
        """A transaction in which nobody else changes the run, and the run as it stands in it."""
        async with self.transaction() as connection:
            current = await runs.lock(connection, run.id)
            if current is None:
                raise _no_run(run.id)
            yield connection, current

    async def stored_study(self, run: RunRow) -> bytes:
        if stored := await studies.read(self.db, run):
            return stored
        raise _no_run(run.id)

    async def layout(self, run: RunRow) -> Layout:
        """The run's study. It is kept in memory, since every one of its thousands of jobs needs it."""
        key = (run.id, run.edition)
        if key not in self._layouts:
            stored = await self.stored_study(run)
            if key not in self._layouts:  # Its other lanes start at the same moment.
                self._layouts[key] = Layout(msgspec.json.decode(stored, type=Study), run.total), len(stored)
        self._layouts.move_to_end(key)
        layout, _ = self._layouts[key]
        while len(self._layouts) > 1 and self._cache_is_full():
            self._layouts.popitem(last=False)
        return layout

    async def model_card(self, model: str) -> ModelCard:
        return await self.gateway.get("/v1/model-card", ModelCard, {"model": model})

    def _cache_is_full(self) -> bool:
        size = sum(size for _, size in self._layouts.values())
        return len(self._layouts) > _CACHED_STUDIES or size > _CACHED_STUDY_BYTES


def _no_run(run_id: str) -> ProblemError:
    return not_found(f"There is no run {run_id[:100]!r}. Check its id against the list of runs.")
