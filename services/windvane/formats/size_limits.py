"""The limits on a file's shape. Most are checked by counting, before a parser builds anything."""

from windvane_api import limits
from windvane_api.problems import ProblemError, too_many


def check_value_count(text: str, separators: str) -> None:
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


def check_shape(value: object) -> None:
    """The depth of a parsed tree, and the length of its lists."""
    level = [value]
    for _ in range(limits.NESTING_DEPTH + 1):
        branches = [each for each in level if isinstance(each, dict | list)]
        if not branches:
            return
        if max(map(len, branches)) > limits.TABLE_ROWS:
            raise too_many_rows()
        level = [item for each in branches for item in (each.values() if isinstance(each, dict) else each)]
    raise too_deep()


def check_question_count(count: int) -> None:
    if count > limits.QUESTIONS:
        raise too_many("Questions in a file", limits.QUESTIONS, "Split the file.")


def too_many_values() -> ProblemError:
    return too_many("Cells or values in a file", limits.FILE_VALUES, "Split the file.")


def too_many_rows() -> ProblemError:
    return too_many("Rows in a file", limits.TABLE_ROWS, "Split the file.")


def too_deep() -> ProblemError:
    return too_many("Levels of nesting", limits.NESTING_DEPTH, "Flatten the file.")
