"""The fields of an Inspect log that are read. All others are skipped."""

from typing import Any

from msgspec import Struct, field


class Block(Struct):
    text: str = ""  # Reasoning and images have none.


class Message(Struct):
    role: str = "assistant"
    content: str | list[Block] = ""


class Choice(Struct):
    message: Message
    stop_reason: str | None = None


class Output(Struct):
    model: str | None = None
    choices: list[Choice] = []
    completion: str = ""
    error: str | None = None


class Score(Struct):
    value: Any = None


class Error(Struct):
    message: str = ""


class Sample(Struct):
    id: str
    input: str | list[Message]
    epoch: int = 1
    target: str | list[str] = ""
    choices: list[str] | None = None
    output: Output = field(default_factory=Output)
    scores: dict[str, Score] | None = None
    error: Error | None = None
    attachments: dict[str, str] = {}


class Config(Struct):
    temperature: float | None = None
    epochs_reducer: list[str] | None = None


class Setup(Struct):
    model: str = "model"
    config: Config = field(default_factory=Config)


class Total(Struct):
    name: str
    scorer: str = ""
    metrics: dict[str, Score] = {}


class Results(Struct):
    total_samples: int = 0
    scores: list[Total] = []


class Header(Struct):
    eval: Setup
    status: str = "started"
    plan: Setup = field(default_factory=Setup)
    results: Results | None = None
    samples: list[Sample] | None = None
