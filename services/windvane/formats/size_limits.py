"""The limits on a file's shape. They are checked by counting, before a parser builds anything."""

from windvane_api import limits
from windvane_api.problems import ProblemError, too_many


def require_few_values(text: str, separators: str) -> None:
    """For JSON and CSV, where each value follows a separator that stands outside double quotes."""
    if sum(map(text.count, separators)) <= limits.FILE_VALUES:
        return
    values, quoted = 0, False
    for start in range(0, len(text), limits.MIB):
        pieces = text[start : start + limits.MIB].split('"')
        values += sum(map("".join(pieces[quoted::2]).count, separators))
        quoted ^= len(pieces) % 2 == 0
        if values > limits.FILE_VALUES:
            raise too_many_values()


def require_few_questions(count: int) -> None:
    if count > limits.QUESTIONS:
        raise too_many("Questions in a file", limits.QUESTIONS, "Split the file.")


def too_many_values() -> ProblemError:
    return too_many("Cells or values in a file", limits.FILE_VALUES, "Split the file.")


def too_many_rows() -> ProblemError:
    return too_many("Rows in a file", limits.TABLE_ROWS, "Split the file.")


def too_deep() -> ProblemError:
    return too_many("Levels of nesting", limits.NESTING_DEPTH, "Flatten the file.")
