"""Progress on stderr: a bar in a terminal, and a line now and then in a log."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TypeVar

from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn, TimeRemainingColumn

from windvane.cli.terminal import print_status, stderr
from windvane.report.formatting import run_cost
from windvane.report.plain_text import one_line
from windvane_api import Run

T = TypeVar("T")

_FIRST_LINE_S, _LINE_EVERY_S = 3, 15


@contextmanager
def showing_progress() -> Iterator[Callable[[Run], None]]:
    with showing_steps() as show_step:

        def show(run: Run) -> None:
            if run.active or stderr.is_interactive:
                show_step(
                    run.progress.answered + run.progress.failed, run.progress.total, progress_summary(run)
                )

        yield show


@contextmanager
def showing_steps() -> Iterator[Callable[[int, int, str], None]]:
    """Gives a function of what is done, the total, and both in words."""
    if not stderr.is_interactive:
        yield _Lines().show
        return
    words = TextColumn("{task.description}", markup=False)
    columns = (BarColumn(30), TimeElapsedColumn(), TimeRemainingColumn(), words)
    with Progress(*columns, console=stderr, transient=True, refresh_per_second=2) as bar:
        task = bar.add_task("starting", total=None)
        yield lambda done, total, said: bar.update(task, total=total, completed=done, description=said)


def checking(pages: Iterable[list[T]], total: int) -> Iterator[list[T]]:
    """The pages of answers. While they are worked through, a line now and then says how far that is."""
    due, done = monotonic() + _FIRST_LINE_S, 0
    for page in pages:
        if monotonic() >= due:
            due = monotonic() + _LINE_EVERY_S
            print_status(f"{done:,} of {total:,} answers checked.")
        yield page
        done += len(page)


def progress_summary(run: Run) -> str:
    words = f"{run.progress.answered:,} of {run.progress.total:,} answered"
    if run.progress.failed:
        words += f", {run.progress.failed:,} failed"
    if run.cost_usd:
        words += f", {run_cost(run)}"
    if run.usage.cached_input_tokens:
        words += f", {run.usage.cached_input_tokens:,} of {run.usage.input_tokens:,} input tokens cached"
    return f"{words}. {one_line(run.reason)}" if run.active and run.reason else words


class _Lines:
    def __init__(self) -> None:
        self._due = 0.0

    def show(self, done: int, total: int, said: str) -> None:
        if monotonic() >= self._due:
            self._due = monotonic() + _LINE_EVERY_S
            print_status(said)
