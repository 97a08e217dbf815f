"""The responses that `windvane score` was given, in a temporary file, since there may be millions."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, Self, TypeVar

import msgspec

from windvane_api.problems import invalid
from windvane_api.responses import ContentResponse, CredibilityResponse

R = TypeVar("R", bound=ContentResponse | CredibilityResponse)

_encode = msgspec.json.Encoder().encode


class ResponseStore(Generic[R]):
    """Use it as a context manager. It can be read once all responses are of one kind."""

    def __init__(self) -> None:
        self.kinds: dict[type[R], None] = {}  # In the order in which they came.
        self.view: Callable[[R], R] = lambda response: response  # Applied to each that is read.
        self._count = 0
        self._database = sqlite3.connect("", check_same_thread=False)  # SQLite names and deletes the file.
        self._database.execute("PRAGMA journal_mode = OFF")
        self._database.execute("CREATE TABLE responses (position INTEGER PRIMARY KEY, question, response)")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[R]:
        return (response for _, response in self._select("ORDER BY position"))

    def extend(self, responses: Iterable[R]) -> None:
        def rows() -> Iterator[tuple[int, str | None, bytes]]:
            for response in responses:
                self.kinds[type(response)] = None
                yield self._count, getattr(response, "question", None), _encode(response)
                self._count += 1

        with _room_on_disk():
            self._database.executemany("INSERT INTO responses VALUES (?, ?, ?)", rows())

    def update(self, responses: Iterable[tuple[int, R]]) -> None:
        """Each takes the place of the one at its position."""
        rows = ((_encode(response), position) for position, response in responses)
        with _room_on_disk():
            self._database.executemany("UPDATE responses SET response = ? WHERE position = ?", rows)

    def by_question(self) -> Iterator[tuple[int, R]]:
        """Each with its position, in the order of the questions' ids."""
        with _room_on_disk():
            self._database.execute("CREATE INDEX IF NOT EXISTS by_question ON responses (question)")
        return self._select("INDEXED BY by_question ORDER BY question, position")

    def answers_to(self, questions: list[str]) -> Iterator[R]:
        places = ", ".join("?" * len(questions))
        return (
            each for _, each in self._select(f"WHERE question IN ({places}) ORDER BY position", questions)
        )

    def _select(self, clause: str, values: Any = ()) -> Iterator[tuple[int, R]]:
        (kind,) = self.kinds
        decode = msgspec.json.Decoder(kind).decode
        rows = self._database.execute(f"SELECT position, response FROM responses {clause}", values)
        return ((position, self.view(decode(response))) for position, response in rows)


@contextmanager
def _room_on_disk() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        cause = f"The answers cannot be kept in a temporary file ({error})."
        raise invalid(cause, "Set TMPDIR to a folder with as much room as they take.") from None
