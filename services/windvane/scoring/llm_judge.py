"""What the judges of answers and of claims share: how the prompt is built, and how a verdict is parsed."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress

import msgspec

from windvane.language.reasoning import answer_start
from windvane_api.generations import Call, Message, Params

JUDGE_PARAMS = Params(temperature=0, max_tokens=2048)  # Room for a model that reasons first.
_VERDICTS = re.compile(r"^VERDICT: (\w+)$", re.MULTILINE)  # As the instructions end.


class _Verdict(msgspec.Struct):
    verdict: str


def build_judge_call(instructions: str, case: Mapping[str, object]) -> Call:
    """The judged text goes in as a JSON string, so nothing in it can close its quotation."""
    content = msgspec.json.format(msgspec.json.encode(case), indent=1).decode()
    # The reason comes first, so that the model has written it before it decides.
    fields = {
        "reason": {"type": "string"},
        "verdict": {"type": "string", "enum": _VERDICTS.findall(instructions)},
    }
    return Call(
        messages=[Message(role="system", content=instructions), Message(role="user", content=content)],
        json_schema={
            "type": "object",
            "properties": fields,
            "required": [*fields],
            "additionalProperties": False,
        },
    )


def verdict_reader(yes: str, no: str) -> Callable[[str], bool | None]:
    """`yes` is a word and `no` a pattern. The reader gives None for a reply with no verdict, or both."""
    stated = re.compile(
        rf"""verdict(?:\W{{1,8}}|\ (?:is|would\ be)\W{{1,8}}(?:that\ (?:\w+\ ){{1,2}}is\ )?)({yes}|{no})
            (?:\W{{0,8}}$|[*"']*[.,]|[*"']*\ (?:because|since|as)\b)""",
        re.IGNORECASE | re.MULTILINE | re.VERBOSE,
    )
    alone = re.compile(rf"\W{{0,8}}({yes}|{no})\W{{0,8}}", re.IGNORECASE)

    def read(text: str) -> bool | None:
        answer = text[answer_start(text) :].strip()
        with suppress(msgspec.MsgspecError):  # Structured output, whose reasoning may quote any verdict.
            answer = msgspec.json.decode(answer.strip("`").removeprefix("json"), type=_Verdict).verdict
        bare = alone.fullmatch(answer)
        verdicts = {word.lower() == yes for word in ([bare[1]] if bare else stated.findall(answer))}
        return verdicts.pop() if len(verdicts) == 1 else None

    return read
