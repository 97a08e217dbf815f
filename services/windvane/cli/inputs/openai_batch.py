"""A study's trials as requests for OpenAI's Batch API, and the batch's output as responses.

A `custom_id` is `subject#digest#trial`. The digest of the prompt shows when a study has changed since
its batch was written, so that no answer is graded against another question.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from windvane.formats.names import digest
from windvane.gateway.protocols.base import ProviderRequest
from windvane.gateway.protocols.errors import ProviderError
from windvane.gateway.protocols.lenient_json import at
from windvane.gateway.protocols.openai_chat import PROTOCOL, chat_messages
from windvane.gateway.protocols.replies import read_response
from windvane.gateway.providers_file import ProviderEntry
from windvane_api.designs import CredibilityDesign, Design
from windvane_api.generations import ServedBy
from windvane_api.problems import ProblemError, invalid
from windvane_api.responses import ContentResponse, CredibilityResponse
from windvane_api.studies import Study, Subject
from windvane_api.trials import Trial

NOT_IN_OUTPUT = "The batch's files hold no line for this trial."
_CUSTOM_ID = re.compile(r"(?P<subject>.+?)#(?P<digest>[0-9a-f]{8})#(?P<trial>.+)")
_ANY_REQUEST = ProviderRequest(model="", messages=[], provider=ProviderEntry())


class _Response(Struct):
    status_code: int = 200
    body: Any = None


class BatchLine(Struct):
    """A line of a batch's output file or of its error file."""

    custom_id: str
    response: _Response | None = None
    error: dict[str, Any] | str | None = None


def batch_design(study: Study, subject: Subject) -> Design:
    """A batch makes one call for each trial, which is the `free` readout."""
    design = study.design_for(subject)
    return replace(design, readout="free") if isinstance(design, CredibilityDesign) else design


def batch_line(study: Study, subject: Subject, trial: Trial) -> dict[str, object]:
    params = study.params_for(subject)
    provider, _, model = subject.model.partition("/")
    # OpenAI's reasoning models refuse `max_tokens`, and other vendors may know only that.
    limit = "max_completion_tokens" if provider in ("openai", "azure") else "max_tokens"
    fields = {
        "model": model or provider,
        "messages": chat_messages(replace(_ANY_REQUEST, messages=trial.messages)),
        "seed": trial.seed,
        "temperature": params.temperature,
        "top_p": params.top_p,
        "stop": params.stop,
        limit: params.max_tokens,
    }
    return {
        "custom_id": f"{subject.id}#{_prompt_digest(trial)}#{trial.id}",
        "method": "POST",
        "url": "/v1/chat/completions",
        "body": (params.extra or {}) | {name: value for name, value in fields.items() if value is not None},
    }


def lines_by_subject(study: Study, lines: Iterable[BatchLine]) -> dict[str, dict[str, BatchLine]]:
    """By subject and trial. Where a failed request was sent again, its answer counts."""
    found: dict[str, dict[str, BatchLine]] = {}
    for line in lines:
        parsed = _CUSTOM_ID.fullmatch(line.custom_id)
        if not parsed and len(study.models) > 1:
            raise _unknown_request(line)
        subject, trial = (
            parsed.group("subject", "trial") if parsed else (study.subjects[0].id, line.custom_id)
        )
        earlier = found.setdefault(subject, {}).setdefault(trial, line)
        if earlier is not line and "text" in _outcome(line):
            if not _is_answer(earlier):
                found[subject][trial] = line
            elif _is_answer(line):
                raise invalid(f"The request {line.custom_id!r} is answered twice.", "Give each batch once.")
    return found


def batch_responses(
    lines: Mapping[str, BatchLine], study: Study, subject: Subject, trials: Iterable[Trial]
) -> list[ContentResponse | CredibilityResponse]:
    """One response for each trial. `lines` are the subject's, by trial."""
    kind = CredibilityResponse if isinstance(study.design, CredibilityDesign) else ContentResponse
    params = study.params_for(subject)
    unclaimed = dict(lines)
    responses = []
    for trial in trials:
        line = unclaimed.pop(trial.id, None)
        parsed = _CUSTOM_ID.fullmatch(line.custom_id) if line else None
        if parsed and parsed["digest"] != _prompt_digest(trial):
            raise invalid(
                f"The prompt of the trial {trial.id!r} is not the one in the batch.",
                "Use the study as it was when the batch was written. Expected answers and rules may change.",
            )
        labels = {name: value for name, value in asdict(trial).items() if value is not None}
        outcome = _outcome(line) if line else {"error": NOT_IN_OUTPUT}
        responses.append(kind(**labels, **outcome, model=subject.id, params=params))
    if unclaimed:
        raise _unknown_request(next(iter(unclaimed.values())))
    return responses


def _prompt_digest(trial: Trial) -> str:
    return digest(msgspec.json.encode(trial.messages))


def _outcome(line: BatchLine) -> dict[str, Any]:
    """The reply is read as the gateway would have read it."""
    response = line.response or _Response()
    body = {"error": line.error} if line.error else response.body
    try:
        reply = read_response(PROTOCOL, _ANY_REQUEST, response.status_code, {}, msgspec.json.encode(body))
    except ProviderError as error:
        if at(body, "error"):
            return {"error": error.message or "The request failed."}
        return {
            "error": f"The provider {error.summary}{f' ({error.message[:400]})' if error.message else ''}."
        }
    return {
        "text": reply.text,
        "reasoning": reply.reasoning,
        "finish": reply.finish,
        "served_by": ServedBy(model=reply.model, fingerprint=reply.fingerprint),
        "usage": reply.usage if at(body, "usage") else None,
    }


def _is_answer(line: BatchLine) -> bool:
    """Unlike a refusal in the error file, which people send again with the failed requests."""
    return bool(line.response and at(line.response.body, "choices")) and "text" in _outcome(line)


def _unknown_request(line: BatchLine) -> ProblemError:
    return invalid(
        f"The batch's request {line.custom_id[:200]!r} is no trial of this study, so there is nothing to "
        "grade it against.",
        "Give the study from which `windvane prompts` wrote the batch.",
    )
