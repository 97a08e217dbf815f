"""A team's own application, described by a body template and the paths of what it answers."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from windvane.chassis.messages import join_texts
from windvane.gateway.protocols.base import Json, Protocol, ProviderReply, ProviderRequest
from windvane.gateway.protocols.errors import ProviderError
from windvane.gateway.protocols.lenient_json import at
from windvane.gateway.providers_file import ProviderEntry

_PARAMETERS = ("temperature", "top_p", "max_tokens", "stop", "seed")
_NAMES = ("prompt", "system", "messages", "model", *_PARAMETERS)
_PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_PATH_STEP = re.compile(r"[^.\[\]]+")


def application_fault(entry: ProviderEntry) -> tuple[str, str] | None:
    """Why this entry does not describe an application, and the remedy."""
    if entry.body is None or entry.answer_path is None:
        cause = 'needs `body`, such as {question: "{{prompt}}"}, and `answer_path`, such as data.answer.'
        return cause, "Add what is missing."
    used = set(_placeholders(entry.body))
    if unknown := sorted(used.difference(_NAMES)):
        return f"has {{{{{unknown[0]}}}}} in its `body`.", f"The placeholders are {', '.join(_NAMES)}."
    if not used & {"prompt", "messages"}:
        return "would never get the question.", 'Put "{{prompt}}" or "{{messages}}" in its `body`.'
    return None


def build_request(request: ProviderRequest) -> tuple[str, Json]:
    system, turns = request.split_system()
    # A template with no place for the system prompt gets it as the start of the prompt.
    in_prompt = turns if "system" in _placeholders(request.provider.body) else request.messages
    values = {name: getattr(request, name) for name in ("messages", "model", *_PARAMETERS)}
    values |= {"prompt": join_texts(message.content for message in in_prompt), "system": system}
    return "", _fill(request.provider.body, values)


def read_reply(body: Any, request: ProviderRequest) -> ProviderReply:
    provider = request.provider
    answers = _find(body, provider.answer_path or "")
    if not answers:
        fields = ", ".join(body) if isinstance(body, dict) else "none"
        raise ProviderError(
            "upstream_rejected",
            f"sent nothing at `answer_path` {provider.answer_path!r}",
            message=f"its fields are: {fields}",
        )
    passages = _find(body, provider.context_path) if provider.context_path else []
    used = set(_placeholders(provider.body))
    return ProviderReply(
        text=_as_text(answers),
        finish="stop",
        context=_as_text(passages) if provider.context_path else None,
        ignored=[name for name in _PARAMETERS if name not in used],
    )


def _placeholders(template: object) -> Iterator[str]:
    match template:
        case str():
            yield from _PLACEHOLDER.findall(template)
        case dict():
            yield from _placeholders(list(template.values()))
        case list():
            for item in template:
                yield from _placeholders(item)


def _fill(template: Any, values: Json) -> Any:
    """Fill parsed JSON in one pass, so that nothing in a prompt can act as syntax or as a placeholder."""
    match template:
        case str() if alone := _PLACEHOLDER.fullmatch(template):
            return values[alone[1]]
        case str():
            return _PLACEHOLDER.sub(lambda found: _as_text(values[found[1]]), template)
        case list():
            return [_fill(item, values) for item in template]
        case dict():
            filled = {name: _fill(item, values) for name, item in template.items()}
            return {name: item for name, item in filled.items() if item is not None or template[name] is None}
    return template


def _find(body: Any, path: str) -> list[Any]:
    """The values at a path such as `sources.*.text` or `$.choices[0].text`."""
    found = [body]
    for step in _PATH_STEP.findall(path.removeprefix("$")):
        found = [child for value in found for child in _children(value, step) if child is not None]
    return found


def _children(value: Any, step: str) -> list[Any]:
    if not isinstance(value, list):
        return [at(value, step)]
    if step == "*":
        return value
    return [at(value, int(step))] if re.fullmatch(r"-?[0-9]+", step) else []


def _as_text(value: object) -> str:
    match value:
        case None:
            return ""
        case str():
            return value
        case list():
            return "\n\n".join(map(_as_text, value))
    return msgspec.json.encode(value).decode()


PROTOCOL = Protocol(
    build_request,
    read_reply,
    vendor="http",
    unsupported=("top_tokens",),
    continues_prefix=False,
    probe_path="",
)
