"""A team's own application, described by a body template and the paths of what it answers."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from windvane.chassis.messages import join_texts
from windvane.formats.contexts import join_context
from windvane.formats.names import join_first
from windvane.gateway.protocols.base import NO_USAGE, Json, Protocol, ProviderReply, ProviderRequest
from windvane.gateway.protocols.errors import ProviderError
from windvane.gateway.protocols.lenient_json import at
from windvane.gateway.protocols.turns import Turn
from windvane.gateway.providers_file import ProviderEntry
from windvane_api import limits

_PARAMETERS = ("temperature", "top_p", "max_tokens", "stop", "seed")
_NAMES = ("prompt", "system", "history", "messages", "model", *_PARAMETERS)
_PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_SHOWN_PATHS = 20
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


def drops_system(entry: ProviderEntry) -> bool:
    return entry.protocol == "http" and not {"system", "messages"}.intersection(_placeholders(entry.body))


def build_request(request: ProviderRequest) -> tuple[str, Json]:
    system, turns = request.split_system()
    prompt = join_texts(turn.text for turn in turns[-1:])
    if turns[:-1] and not {"history", "messages"}.intersection(_placeholders(request.provider.body)):
        prompt = "\n\n".join(f"{turn.role.capitalize()}: {turn.text}" for turn in turns)
    values = {name: getattr(request, name) for name in ("model", *_PARAMETERS)} | {
        "prompt": prompt,
        "system": system and system.text,
        "history": _messages(turns[:-1]),
        "messages": _messages(request.turns()),
    }
    return "", _fill(request.provider.body, values)


def _messages(turns: list[Turn]) -> list[Json]:
    return [{"role": turn.role, "content": turn.text} for turn in turns]


def read_reply(body: Any, request: ProviderRequest) -> ProviderReply:
    provider = request.provider
    answers = _find(body, provider.answer_path or "")
    if not answers:
        summary = f"sent nothing at `answer_path` {provider.answer_path!r}"
        raise ProviderError("upstream_rejected", summary, describe_fields(_paths(body)))
    used = set(_placeholders(provider.body))
    ignored = [name for name in _PARAMETERS if name not in used]
    if request.split_system()[0] and drops_system(provider):
        ignored.append("system")
    reply = ProviderReply(text=_as_text(answers), finish="stop", ignored=ignored)
    if provider.context_path:
        reply.context = join_context(_passages(_find(body, provider.context_path)))
        reply.fields = list(dict.fromkeys(_paths(body)))
        reply.lacks_context_path = not _fits(body, _steps(provider.context_path))
    return reply


def _passages(found: list[Any]) -> Iterator[str]:
    for value in found:
        yield from _passages(value) if isinstance(value, list) else [_as_text(value)]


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
    for step in _steps(path):
        found = [child for value in found for child in _children(value, step) if child is not None]
    return found


def _steps(path: str) -> list[str]:
    return _PATH_STEP.findall(path.removeprefix("$"))


def _fits(value: Any, steps: list[str]) -> bool:
    """Whether the reply has this path, or an empty list or a null on the way to it."""
    if not steps or value is None or value == []:
        return True
    step, *rest = steps
    if isinstance(value, dict):
        return step in value and _fits(value[step], rest)
    return any(_fits(child, rest) for child in _children(value, step) if child is not None)


def describe_fields(paths: Iterable[str]) -> str:
    return f"its fields are: {join_first(list(dict.fromkeys(paths)), _SHOWN_PATHS) or 'none'}"


def _paths(value: Any, above: tuple[str, ...] = ()) -> Iterator[str]:
    """The path of each value, as the providers file would have it."""
    if value and isinstance(value, dict | list) and len(above) < limits.NESTING_DEPTH:
        for step, child in value.items() if isinstance(value, dict) else (("*", item) for item in value):
            yield from _paths(child, (*above, step))
    elif above:
        yield ".".join(above)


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
    lambda _: NO_USAGE,
    vendor="http",
    unsupported=("top_tokens",),
    continues_prefix=False,
    takes_images=False,
    probe_path="",
)
