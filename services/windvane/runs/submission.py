"""From a study to a queued run."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256

import msgspec
from opentelemetry import propagate
from tenacity import AsyncRetrying, retry_if_exception, stop_after_delay, wait_fixed

from windvane.runs import baselines, preflight
from windvane.runs.backend import Backend
from windvane.runs.jobs import Start
from windvane.runs.store import queue, runs, studies
from windvane.runs.store.runs import RunRow
from windvane_api.analysis import StudyKind
from windvane_api.designs import ContentDesign
from windvane_api.problems import ProblemError
from windvane_api.studies import Study

_PROMPTS_PATIENCE_S = 5


async def submit(backend: Backend, study: Study, idempotency_key: str | None) -> RunRow:
    study_hash = sha256(msgspec.json.encode(study, order="deterministic")).digest()
    if earlier := await _submitted_before(backend, idempotency_key, study_hash):
        return earlier

    patiently = AsyncRetrying(
        retry=retry_if_exception(_passes),
        stop=stop_after_delay(_PROMPTS_PATIENCE_S),
        wait=wait_fixed(0.5),
        reraise=True,
    )
    total, warnings = await patiently.wraps(preflight.count_trials)(backend, study)
    await baselines.check_named(backend, study)
    with checked_again_at_start():
        cards = await preflight.check_models(backend, study, study.budget_usd)
        preflight.require_keys(cards.values())

    kind: StudyKind = "content" if isinstance(study.design, ContentDesign) else "credibility"
    trace_context: dict[str, str] = {}
    propagate.inject(trace_context)
    async with backend.transaction() as connection:
        run = await runs.create(
            connection,
            name=study.name or kind,
            kind=kind,
            total=total,
            budget_usd=study.budget_usd,
            idempotency_key=idempotency_key,
            study_hash=study_hash,
            traceparent=trace_context.get("traceparent"),
        )
        if run:
            await studies.add(connection, run, msgspec.json.encode(study), warnings)
            await queue.enqueue(connection, run.id, [Start()])
    # Without a run, another request with this key got in first.
    return run or await submit(backend, study, idempotency_key)


@contextmanager
def checked_again_at_start() -> Iterator[None]:
    """A gateway that is away does not stand in a run's way: its first job waits, and makes the checks."""
    try:
        yield
    except ProblemError as error:
        if not _passes(error):
            raise


def _passes(error: BaseException) -> bool:
    return isinstance(error, ProblemError) and error.problem.retry_after_s is not None


async def _submitted_before(backend: Backend, key: str | None, study_hash: bytes) -> RunRow | None:
    run = await runs.with_idempotency_key(backend.db, key) if key else None
    if run and run.study_hash != study_hash:
        detail = f"Idempotency-Key: this key started {run.id}, with another study. Use a new key."
        raise ProblemError.of(422, "idempotency_key_reused", detail)
    return run
