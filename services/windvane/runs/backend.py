"""What the runs service and its worker both work with: the database, the other services, and a run."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Self
from weakref import WeakValueDictionary

from windvane.chassis.database import Database
from windvane.chassis.service_client import ServiceClient
from windvane.chassis.settings import Settings
from windvane.runs import store
from windvane.runs.deliveries.by_team import configured_destinations
from windvane.runs.deliveries.destination import Destination
from windvane.runs.deliveries.mlflow import MlflowServer
from windvane.runs.store import Connection, Db, runs, studies
from windvane.runs.store.runs import RunRow
from windvane.runs.study_json import decode_study
from windvane.runs.trial_index import TrialIndex
from windvane_api import limits
from windvane_api.marks import grader_version
from windvane_api.problems import ProblemError, not_found

_CACHED_STUDIES = 32
_CACHED_STUDY_BYTES = 32 * limits.MIB


class Backend:
    def __init__(self, settings: Settings) -> None:
        self.database = Database(settings, store.SCHEMA, store.MIGRATIONS)
        self.prompts = ServiceClient(settings, "prompts")
        self.gateway = ServiceClient(settings, "gateway")
        self.scoring = ServiceClient(settings, "scoring")
        self.settings = settings
        configured_destinations(settings)  # Faulty settings stop the start.
        self.stopping = asyncio.Event()
        self._indexes: OrderedDict[tuple[str, int], tuple[TrialIndex, int]] = OrderedDict()
        self._loading = WeakValueDictionary[tuple[str, int], asyncio.Lock]()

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

    def destinations(self, team: str) -> dict[str, Destination]:
        return configured_destinations(self.settings, team)

    def mlflow(self, team: str) -> MlflowServer | None:
        return next(
            (each for each in self.destinations(team).values() if isinstance(each, MlflowServer)), None
        )

    async def get_run(self, run_id: str, *, or_expired: bool = False) -> RunRow:
        if run := await runs.find(self.db, run_id, or_expired=or_expired):
            return run
        raise _no_run(run_id)

    @asynccontextmanager
    async def reading(self, run: RunRow) -> AsyncIterator[None]:
        """A read in several steps ends in a 404 if the run was erased meanwhile, whatever it found."""
        try:
            yield
        except Exception:
            await self.get_run(run.id)
            raise
        await self.get_run(run.id)

    @asynccontextmanager
    async def lock_run(self, run: RunRow) -> AsyncIterator[tuple[Connection, RunRow]]:
        """A transaction in which nobody else changes the run, and the run as it stands in it."""
        async with self.transaction() as connection:
            current = await runs.lock(connection, run.id, or_expired=run.expired)
            if current is None:
                raise _no_run(run.id)
            yield connection, current

    async def study_json(self, run: RunRow) -> bytes:
        if stored := await studies.read(self.db, run):
            return stored
        raise _no_run(run.id)

    async def trial_index(self, run: RunRow) -> TrialIndex:
        """Cached with the run's study, since every one of its thousands of jobs needs it."""
        key = (run.id, run.edition)
        if key not in self._indexes:
            async with self._loading.setdefault(key, asyncio.Lock()):  # Its lanes start at the same moment.
                if key not in self._indexes:
                    stored = await self.study_json(run)
                    self._indexes[key] = await asyncio.to_thread(_index, stored, run.total), len(stored)
        self._indexes.move_to_end(key)
        index, _ = self._indexes[key]
        while len(self._indexes) > 1 and self._cache_is_full():
            self._indexes.popitem(last=False)
        return index

    def _cache_is_full(self) -> bool:
        size = sum(size for _, size in self._indexes.values())
        return len(self._indexes) > _CACHED_STUDIES or size > _CACHED_STUDY_BYTES


def _index(study: bytes, total: int) -> TrialIndex:
    return TrialIndex(decode_study(study), total)


def _no_run(run_id: str) -> ProblemError:
    return not_found(f"There is no run {run_id[:100]!r}.", "Check its id against the list of runs.")


@dataclass
class JobContext:
    """The run that a job works on. A request that computes a result makes one too."""

    backend: Backend
    run: RunRow
    """As it stood when this job last read or changed it."""
    trials: TrialIndex
    progressed: bool = False
    """Whether this job has stored anything."""

    @classmethod
    async def load(cls, backend: Backend, run: RunRow) -> Self:
        return cls(backend, run, await backend.trial_index(run))

    @property
    def series(self) -> str:
        """The name under which it finds earlier runs' audits and people's grades."""
        return self.trials.study.analysis.baseline_series or self.run.name

    @property
    def grader(self) -> str:
        return grader_version(self.trials.study.analysis.checker)

    def record_progress(self, run: RunRow) -> None:
        self.run, self.progressed = run, True
