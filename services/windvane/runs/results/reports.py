"""What a run's report is made from. However large the run, only a few responses are loaded."""

import msgspec

from windvane.report.model import Report, worst_questions
from windvane.runs.backend import Backend
from windvane.runs.results.compute import result_json
from windvane.runs.store import responses
from windvane.runs.store.runs import RunRow
from windvane.runs.trial_index import TrialIndex
from windvane_api import limits
from windvane_api.responses import StoredResponse
from windvane_api.runs import Result

_MAX_RESPONSES = 6_000
_MAX_FAILURES = 50
_MAX_CHARACTERS = 64 * limits.MIB

_decode = msgspec.json.Decoder(Result).decode


async def load_report(backend: Backend, run: RunRow) -> Report:
    result: Result = _decode(await result_json(backend, run))
    run, index = (
        await backend.get_run(run.id),
        await backend.trial_index(run),
    )  # Scoring may have set its verdict.
    questions = worst_questions(result)
    failures = await responses.find_numbers(backend.db, run, [range(run.total)], _MAX_FAILURES, "failed")
    return Report(
        name=run.name,
        result=result,
        run=run.to_wire(),
        study=index.study,
        responses=await _read(backend, run, [failures, *_samples(index, questions)]),
    )


def _samples(index: TrialIndex, questions: list[str]) -> list[list[int]]:
    """Trials that are spread evenly over each of these questions, or else over each model."""
    by_question = [index.spans(question=question) for question in questions] or [index.spans()]
    share = max(1, _MAX_RESPONSES // sum(map(len, by_question)))
    return [
        [span[step * len(span) // share] for span in spans for step in range(share)] for spans in by_question
    ]


async def _read(backend: Backend, run: RunRow, groups: list[list[int]]) -> list[StoredResponse]:
    """The responses of as many groups as fit in memory, the first groups first."""
    found: dict[int, StoredResponse] = {}
    shared: dict[str, str] = {}
    characters_left = _MAX_CHARACTERS
    for group in groups:
        wanted = sorted(set(group) - found.keys())
        while characters_left > 0 and (page := await responses.read(backend.db, run, wanted)):
            for response in page:
                found[int(response.id)] = response
                characters_left -= (
                    len(response.text or "") + len(response.reasoning or "") + len(response.context or "")
                )
                for message in response.messages or ():
                    characters_left -= 0 if message.content in shared else len(message.content)
                    message.content = shared.setdefault(message.content, message.content)
            wanted = [number for number in wanted if number > int(page[-1].id)]
    return [response for _, response in sorted(found.items())]
