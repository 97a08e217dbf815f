"""A file's bytes to questions, in whichever format they turn out to be."""

from windvane.chassis.explanations import suggestion
from windvane.files.archives import is_archive
from windvane.files.questions import COLUMNS, questions_of_rows, questions_of_tree
from windvane.files.tables import delimited_rows, table_text, tree_of, workbook_rows
from windvane.files.typed import Tree
from windvane_api.problems import invalid
from windvane_api.questions import Question


def read_questions(data: bytes) -> list[Question]:
    questions = questions_of_rows(workbook_rows(data, COLUMNS)) if is_archive(data) else _of_text(data)
    if not questions:
        raise invalid("The file holds no questions. Add one, with its `id`, `question` and `expected`.")
    return questions


def _of_text(data: bytes) -> list[Question]:
    text = table_text(data)
    if tree := tree_of(text, COLUMNS):
        return _of_tree(tree)
    return questions_of_rows(delimited_rows(text, COLUMNS))


def _of_tree(tree: Tree) -> list[Question]:
    match tree.root:
        case None:
            return []
        case list(items):
            return questions_of_tree(tree, items, ())
        case {"questions": list(items)}:
            return questions_of_tree(tree, items, ("questions",))
        case dict(record) if any(COLUMNS.name_of(key) == "id" for key in record):  # JSONL of one line.
            return questions_of_tree(Tree([record], tree.text, lines=(1,)), [record], ())
        case dict(record) if record and "questions" not in record:
            key = next(iter(record))[:80]
            raise invalid(f"{tree.place((key,))}: Unknown field `{key}`. {suggestion(key, ['questions'])}")
    raise invalid("The file holds no list of questions. Write one, at the top or under `questions`.")
