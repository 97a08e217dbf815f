"""What a run's report is made from. However large the run, only a few responses are loaded."""

import msgspec

from windvane.report.model import Report, worst_questions
from windvane.runs import results
from windvane.runs.backend import Backend
from windvane.runs.layout import Layout
from windvane.runs.store import responses
from windvane.runs.store.runs import RunRow
from windvane_api import limits
from windvane_api.responses import StoredResponse
from windvane_api.runs import Result

_RESPONSES = 6_000
_FAILURES = 50
_TEXT_CHARACTERS = 64 * limits.MIB

_decode = msgspec.json.Decoder(Result).decode


async def report_of(backend: Backend, run: RunRow) -> Report:
    result: Result = _decode(await results.result_of(backend, run))
    run, layout = await backend.run(run.id), await backend.layout(run)  # Scoring may have set its verdict.
    questions = worst_questions(result)
    failures = await responses.numbers(backend.db, run, [range(run.total)], _FAILURES, "failed")
    return Report(
        name=run.name,
        result=result,
        run=run.public(),
        study=layout.study,
        responses=await _read(backend, run, [failures, *_samples(layout, questions)]),
    )


def _samples(layout: Layout, questions: list[str]) -> list[list[int]]:
    """Trials that are spread evenly over each of these questions, or else over each model."""
    by_question = [layout.spans(question=question) for question in questions] or [layout.spans()]
    share = max(1, _RESPONSES // sum(map(len, by_question)))
    return [
        [span[step * len(span) // share] for span in spans for step in range(share)] for spans in by_question
    ]


async def _read(backend: Backend, run: RunRow, groups: list[list[int]]) -> list[StoredResponse]:
    """The responses of as many groups as fit in memory, the first groups first."""
    found: dict[int, StoredResponse] = {}
    shared: dict[str, str] = {}
    room = _TEXT_CHARACTERS
    for group in groups:
        wanted = sorted(set(group) - found.keys())
        while room > 0 and (page := await responses.read(backend.db, run, wanted)):
            for response in page:
                found[int(response.id)] = response
                room -= len(response.text or "") + len(response.reasoning or "") + len(response.context or "")
                for message in response.messages or ():
                    room -= 0 if message.content in shared else len(message.content)
                    message.content = shared.setdefault(message.content, message.content)
            wanted = [number for number in wanted if number > int(page[-1].id)]
    return [response for _, response in sorted(found.items())]
