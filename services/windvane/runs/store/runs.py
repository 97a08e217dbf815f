"""Each run's status, its totals and its latest result.

Whatever belongs to a run is reached through its `RunRow`, and `_visible` gives none of another team's.
"""

import secrets
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta

import msgspec
from msgspec import Struct

from windvane.chassis.callers import Caller, caller
from windvane.runs.store import Connection, Db, storable_text
from windvane.runs.store.overviews import About, Figures
from windvane_api.analysis import GateVerdict, StudyKind
from windvane_api.designs import ContentDesign
from windvane_api.generations import ModelCard, Spend, Usage
from windvane_api.runs import Progress, Run, Status
from windvane_api.studies import Study

_ELAPSED_S = "earlier_s + coalesce(extract(epoch FROM clock_timestamp() - running_since), 0)"
OUTDATE_RESULT = "revision = revision + 1, gate_verdict = NULL"


class RunRow(Struct, frozen=True, kw_only=True):
    """A run as it stood when it was read. The migrations explain the fields."""

    key: int
    id: str
    name: str
    kind: StudyKind
    status: Status
    reason: str | None
    gate_verdict: GateVerdict | None
    budget_usd: float | None
    total: int
    answered: int
    failed: int
    input_tokens: int
    output_tokens: int
    cached_input_tokens: int
    cache_write_tokens: int
    cost_usd: float | None
    attempt: int
    edition: int
    revision: int
    scored_revision: int | None
    created_at: datetime
    finished_at: datetime | None
    elapsed_s: float
    study_hash: bytes
    traceparent: str | None
    tags: str
    expired: bool
    passed: bool
    had_baseline: bool
    gaps: int | None
    joins_series: bool
    has_unpriced: bool
    about: bytes | None
    figures: bytes | None
    collecting: bool
    team: str
    started_by: str | None
    look_at: int | None
    stopped_at: int | None

    @property
    def owner(self) -> Caller:
        """On whose behalf its jobs work."""
        return Caller("runner", self.team, self.started_by)

    @property
    def active(self) -> bool:
        return self.status in ("queued", "running")

    @property
    def unasked(self) -> int:
        return self.trials - self.answered - self.failed

    @property
    def stopped_early(self) -> bool:
        """Its gate was settled at a look, and it has not been resumed."""
        return self.stopped_at is not None and self.stopped_at == self.look_at

    @property
    def cut_short(self) -> bool:
        """It stopped early, and has not reached its end since. Its answers decided where it ends."""
        return self.stopped_at is not None and self.unasked > 0

    @property
    def trials(self) -> int:
        return self.total - (self.gaps or 0)

    @property
    def imported(self) -> bool:
        return self.gaps is not None

    @property
    def scored(self) -> bool:
        return self.scored_revision == self.revision

    @property
    def budget_left_usd(self) -> float | None:
        return None if self.budget_usd is None else self.budget_usd - (self.cost_usd or 0)

    @property
    def budget_spent(self) -> bool:
        return self.budget_left_usd is not None and self.budget_left_usd <= 0

    def affordable_trials(self, trial_cost_usd: float | None, lanes: int, limit: int) -> int:
        """How many trials one of the run's lanes may start at once.

        It begins with one, to learn the price. After that it risks half of its share of what is left, so the
        steps shrink toward the end and the budget is passed by about one trial for each lane.
        """
        if self.budget_left_usd is None or trial_cost_usd == 0:
            return limit
        if trial_cost_usd is None:
            return 1
        return max(1, int(min(limit, self.budget_left_usd / (2 * lanes * trial_cost_usd))))

    def to_wire(self) -> Run:
        about = msgspec.json.decode(self.about, type=About) if self.about else About([], None, self.name)
        figures = (
            msgspec.json.decode(self.figures, type=Figures) if self.figures and not self.active else None
        )
        return Run(
            id=self.id,
            name=self.name,
            kind=self.kind,
            status=self.status,
            reason=self.reason,
            progress=Progress(total=self.trials, answered=self.answered, failed=self.failed),
            usage=Usage(
                input_tokens=self.input_tokens,
                output_tokens=self.output_tokens,
                cached_input_tokens=self.cached_input_tokens,
                cache_write_tokens=self.cache_write_tokens,
            ),
            cost_usd=None if self.cost_usd is None else round(self.cost_usd, 12),
            budget_usd=self.budget_usd,
            elapsed_s=round(self.elapsed_s, 3),
            gate_verdict=None if self.active else self.gate_verdict,
            created_at=self.created_at,
            finished_at=self.finished_at,
            tags=msgspec.json.decode(self.tags),
            imported=self.imported,
            title=about.title,
            models=about.models,
            document=about.document,
            headline=figures.headline if figures else [],
            cost_is_partial=self.has_unpriced and self.cost_usd is not None,
            collecting=self.collecting,
            team=self.team,
            stopped_early=self.stopped_early,
        )


_COMPUTED = {
    "elapsed_s": f"{_ELAPSED_S} AS elapsed_s",
    "expired": "outline IS NOT NULL AS expired",
    "collecting": """CASE WHEN status IN ('queued', 'running', 'succeeded') THEN false
        ELSE EXISTS (SELECT FROM jobs WHERE run_id = runs.id AND jobs.kind = 'collect') END AS collecting""",
}
COLUMNS = ", ".join(_COMPUTED.get(name, name) for name in RunRow.__struct_fields__)


async def create(
    db: Db, study: Study, total: int, idempotency_key: str | None, study_hash: bytes, traceparent: str | None
) -> RunRow | None:
    """None where the idempotency key is taken."""
    kind = "content" if isinstance(study.design, ContentDesign) else "credibility"
    return await _fetch_run(
        db,
        f"""INSERT INTO runs (
            id, name, kind, total, budget_usd, idempotency_key, study_hash, traceparent, joins_series, tags,
            about, team, started_by
        )
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)
        ON CONFLICT (team, idempotency_key) DO NOTHING RETURNING {COLUMNS}""",
        *(f"run_{secrets.token_hex(8)}", study.name or kind, kind, total, study.budget_usd),
        *(idempotency_key, study_hash, traceparent, study.analysis.baseline_series is None),
        msgspec.json.encode(study.tags).decode(),
        *(msgspec.json.encode(About.of(study)), caller().team, caller().name),
    )


async def find(db: Db, run_id: str, *, or_expired: bool = False) -> RunRow | None:
    """A run that has expired, and is kept only as a baseline, counts as gone."""
    if not run_id.isprintable():
        return None
    return await _first_visible(db, "id = $1 AND ($2 OR outline IS NULL)", run_id, or_expired)


async def lock(connection: Connection, run_id: str, *, or_expired: bool = False) -> RunRow | None:
    """Whoever changes a run's status or its jobs takes this lock first."""
    where = "id = $1 AND ($2 OR outline IS NULL) FOR NO KEY UPDATE"
    return await _first_visible(connection, where, run_id, or_expired)


async def with_idempotency_key(db: Db, idempotency_key: str) -> RunRow | None:
    return await _first_visible(db, "team = $1 AND idempotency_key = $2", caller().team, idempotency_key)


async def newest(
    db: Db,
    *,
    name: str | None,
    team: str | None = None,
    status: Status | None = None,
    tags: Sequence[tuple[str, str]] = (),
    before_key: int | None = None,
    limit: int,
) -> list[RunRow]:
    if any("\0" in text for text in (name or "", team or "", *map("".join, tags))):
        return []
    return await _visible(
        db,
        """outline IS NULL AND ($1::text IS NULL OR name = $1) AND ($2::text IS NULL OR status = $2)
            AND tags @> ALL($3::jsonb[]) AND ($4::bigint IS NULL OR key < $4)
            AND ($6::text IS NULL OR team = $6)
        ORDER BY key DESC LIMIT $5""",
        *(name, status, [msgspec.json.encode(dict([tag])).decode() for tag in tags], before_key, limit, team),
    )


async def count_unfinished(db: Db) -> dict[str, int]:
    (record,) = await db.fetch(
        """SELECT count(*) FILTER (WHERE status = 'queued') AS queued,
            count(*) FILTER (WHERE status = 'running') AS running,
            count(*) FILTER (WHERE status = 'paused') AS paused
        FROM runs WHERE finished_at IS NULL"""
    )
    return dict(record)


async def finished_before(db: Db, age: timedelta) -> list[RunRow]:
    return await _visible(db, "finished_at < now() - $1::interval ORDER BY key", age)


async def set_running(db: Db, run: RunRow) -> None:
    await db.execute(
        """UPDATE runs SET status = 'running', running_since = clock_timestamp()
        WHERE key = $1 AND status = 'queued'""",
        run.key,
    )


async def set_queued(db: Db, run: RunRow, attempt: int) -> None:
    await db.execute(
        f"""UPDATE runs SET status = 'queued', reason = NULL, finished_at = NULL, attempt = $2,
            edition = edition + outdated_marks::int, outdated_marks = false, {OUTDATE_RESULT}
        WHERE key = $1""",
        *(run.key, attempt),
    )


async def set_stopped(db: Db, run: RunRow, status: Status, reason: str | None) -> RunRow:
    (record,) = await db.fetch(
        f"""UPDATE runs SET status = $2, reason = $3, earlier_s = {_ELAPSED_S}, running_since = NULL,
            finished_at = CASE WHEN $2 <> 'paused' THEN clock_timestamp() END
        WHERE key = $1 RETURNING {COLUMNS}""",
        *(run.key, status, storable_text(reason)),
    )
    return RunRow(**record)


async def set_waiting(db: Db, run: RunRow, reason: str | None) -> None:
    await db.execute(
        "UPDATE runs SET reason = $2 WHERE key = $1 AND status IN ('queued', 'running')",
        run.key,
        storable_text(reason),
    )


async def record_look(db: Db, run: RunRow, look_at: int, *, stops: bool) -> RunRow | None:
    """Stop at this look, or go on to it. None, and no change, where the run has changed since it was read."""
    query = f"""UPDATE runs SET look_at = $3, stopped_at = $4, {OUTDATE_RESULT}
        WHERE key = $1 AND revision = $2 RETURNING {COLUMNS}"""
    return await _fetch_run(db, query, run.key, run.revision, look_at, look_at if stops else None)


async def skip_looks(db: Db, run: RunRow) -> None:
    await db.execute("UPDATE runs SET look_at = total WHERE key = $1", run.key)


async def set_imported(db: Db, run: RunRow, gaps: int) -> None:
    await db.execute("UPDATE runs SET gaps = $2 WHERE key = $1", run.key, gaps)


async def add_overview(db: Db, run: RunRow, about: About, figures: Figures | None) -> RunRow | None:
    query = f"""UPDATE runs SET about = $2, figures = coalesce(figures, $3)
        WHERE key = $1 AND outline IS NULL RETURNING {COLUMNS}"""
    return await _fetch_run(
        db, query, run.key, msgspec.json.encode(about), figures and msgspec.json.encode(figures)
    )


async def note_prices(db: Db, run: RunRow, cards: Collection[ModelCard]) -> None:
    """A priced run costs 0 until it costs more. A model on this machine costs nothing."""
    await db.execute(
        """UPDATE runs SET has_unpriced = has_unpriced OR $3,
            cost_usd = CASE WHEN $2 THEN coalesce(cost_usd, 0) ELSE cost_usd END
        WHERE key = $1""",
        run.key,
        any(card.price for card in cards),
        any(card.price is None and card.provider != "local" for card in cards),
    )


async def set_budget(db: Db, run: RunRow, budget_usd: float | None) -> None:
    await db.execute("UPDATE runs SET budget_usd = $2 WHERE key = $1", run.key, budget_usd)


async def record_change(db: Db, run: RunRow, spend: Spend | None = None) -> RunRow:
    """Note that something was stored that outdates the result, and what it cost."""
    usage = spend.usage if spend else Usage(input_tokens=0, output_tokens=0)
    tokens = usage.input_tokens, usage.output_tokens, usage.cached_input_tokens, usage.cache_write_tokens
    (record,) = await db.fetch(
        f"""UPDATE runs SET input_tokens = input_tokens + $2, output_tokens = output_tokens + $3,
            cached_input_tokens = cached_input_tokens + $4, cache_write_tokens = cache_write_tokens + $5,
            cost_usd = coalesce(cost_usd + $6, cost_usd, $6), {OUTDATE_RESULT}
        WHERE key = $1 RETURNING {COLUMNS}""",
        *(run.key, *tokens, spend.cost_usd if spend else None),
    )
    return RunRow(**record)


async def save_result(
    db: Db, run: RunRow, result: bytes, gate_verdict: GateVerdict | None, figures: Figures
) -> bool:
    """Keep the result. False, and no change, where the run has changed since it was read."""
    status = await db.execute(
        """WITH unchanged AS (
            UPDATE runs SET scored_revision = revision, gate_verdict = $4, figures = $5
            WHERE key = $1 AND revision = $2 RETURNING key
        )
        INSERT INTO results SELECT key, $3 FROM unchanged
        ON CONFLICT (run) DO UPDATE SET result = excluded.result""",
        *(run.key, run.revision, result, gate_verdict, msgspec.json.encode(figures)),
    )
    return status != "INSERT 0 0"


async def current_result(db: Db, run: RunRow) -> bytes | None:
    """The result, unless something has outdated it."""
    result: bytes | None = await db.fetchval(
        "SELECT result FROM results JOIN runs ON key = run WHERE run = $1 AND scored_revision = revision",
        run.key,
    )
    return result


async def delete(db: Db, run: RunRow) -> None:
    await db.execute("DELETE FROM runs WHERE key = $1", run.key)


async def _visible(db: Db, where: str, *arguments: object) -> list[RunRow]:
    """The one way to look for runs. Only an admin finds those of other teams."""
    team = f"${len(arguments) + 1}"
    query = f"SELECT {COLUMNS} FROM runs WHERE ({team}::text IS NULL OR team = {team}) AND {where}"
    return [RunRow(**record) for record in await db.fetch(query, *arguments, caller().visible_team)]


async def _first_visible(db: Db, where: str, *arguments: object) -> RunRow | None:
    return next(iter(await _visible(db, where, *arguments)), None)


async def _fetch_run(db: Db, query: str, *arguments: object) -> RunRow | None:
    record = await db.fetchrow(query, *arguments)
    return None if record is None else RunRow(**record)
