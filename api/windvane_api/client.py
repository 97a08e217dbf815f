"""The client, for code that is not async. It works inside a notebook's running loop too."""

import asyncio
import weakref
from collections.abc import AsyncGenerator, Callable, Coroutine, Iterator
from functools import wraps
from threading import Thread
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from windvane_api.async_client import DEFAULT_URL, AsyncClient
from windvane_api.runs import Run

P = ParamSpec("P")
T = TypeVar("T")


def _blocking(
    method: Callable[Concatenate[AsyncClient, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate["Client", P], T]:
    @wraps(method)
    def call(self: "Client", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self._finish(method(self._client, *args, **kwargs))

    return call


def _iterating(
    method: Callable[Concatenate[AsyncClient, P], AsyncGenerator[T]],
) -> Callable[Concatenate["Client", P], Iterator[T]]:
    @wraps(method)
    def iterate(self: "Client", /, *args: P.args, **kwargs: P.kwargs) -> Iterator[T]:
        items = method(self._client, *args, **kwargs)
        while one := self._finish(_next_of(items)):
            yield one[0]

    return iterate


class Client:
    """`AsyncClient` without `await`: the same arguments, methods and errors."""

    def __init__(
        self, url: str = DEFAULT_URL, api_key: str | None = None, *, patience_s: float = 120
    ) -> None:
        self._client = AsyncClient(url, api_key, patience_s=patience_s)
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=_run_until_stopped, args=(self._loop, self._client), daemon=True)
        self._thread.start()
        self._stop = weakref.finalize(self, self._loop.call_soon_threadsafe, self._loop.stop)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._stop()
        self._thread.join()

    def wait(self, run_id: str, on_progress: Callable[[Run], object] | None = None) -> Run:
        """The run once it has ended or paused."""
        for run in self.watch(run_id):
            if on_progress:
                on_progress(run)
        return run

    estimate = _blocking(AsyncClient.estimate)
    submit = _blocking(AsyncClient.submit)
    import_run = _blocking(AsyncClient.import_run)
    run = _blocking(AsyncClient.run)
    watch = _iterating(AsyncClient.watch)
    run_page = _blocking(AsyncClient.run_page)
    runs = _iterating(AsyncClient.runs)
    usage = _blocking(AsyncClient.usage)
    audit_log = _iterating(AsyncClient.audit_log)

    cancel = _blocking(AsyncClient.cancel)
    resume = _blocking(AsyncClient.resume)
    rescore = _blocking(AsyncClient.rescore)
    name_reference = _blocking(AsyncClient.name_reference)
    correct = _blocking(AsyncClient.correct)
    undo_correction = _blocking(AsyncClient.undo_correction)
    delete = _blocking(AsyncClient.delete)

    study = _blocking(AsyncClient.study)
    result = _blocking(AsyncClient.result)
    draft = _blocking(AsyncClient.draft)
    save_draft = _blocking(AsyncClient.save_draft)
    series = _blocking(AsyncClient.series)
    comparison = _blocking(AsyncClient.comparison)
    report = _blocking(AsyncClient.report)
    export = _iterating(AsyncClient.export)
    response_page = _blocking(AsyncClient.response_page)
    responses = _iterating(AsyncClient.responses)
    response = _blocking(AsyncClient.response)
    review_page = _blocking(AsyncClient.review_page)
    audit_page = _blocking(AsyncClient.audit_page)

    read_document = _blocking(AsyncClient.read_document)
    read_corpus = _blocking(AsyncClient.read_corpus)
    read_question_table = _blocking(AsyncClient.read_question_table)
    read_questions = _blocking(AsyncClient.read_questions)
    write_questions = _blocking(AsyncClient.write_questions)
    watch_writing = _iterating(AsyncClient.watch_writing)
    read_responses = _blocking(AsyncClient.read_responses)
    trials = _iterating(AsyncClient.trials)
    models = _blocking(AsyncClient.models)
    generate = _blocking(AsyncClient.generate)
    grade = _blocking(AsyncClient.grade)
    audit_by_judge = _blocking(AsyncClient.audit_by_judge)
    prepare_entailment_model = _blocking(AsyncClient.prepare_entailment_model)
    judge_sample = _blocking(AsyncClient.judge_sample)
    check_faithfulness = _blocking(AsyncClient.check_faithfulness)
    score_content = _blocking(AsyncClient.score_content)
    score_credibility = _blocking(AsyncClient.score_credibility)

    def _finish(self, work: Coroutine[Any, Any, T]) -> T:
        if not self._stop.alive:
            work.close()
            raise RuntimeError("This client is closed. Make a new one.")
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return future.result()
        finally:
            future.cancel()  # After Ctrl-C, the request must not go on in the background.


async def _next_of(items: AsyncGenerator[T]) -> list[T]:
    """The next item, or none at the end."""
    async for item in items:
        return [item]
    return []


def _run_until_stopped(loop: asyncio.AbstractEventLoop, client: AsyncClient) -> None:
    with asyncio.Runner(loop_factory=lambda: loop) as runner:
        loop.run_forever()
        runner.run(client.aclose())
