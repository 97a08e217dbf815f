"""The newcomer's form as a study.

A browser forgets chosen files once a form is sent. So what was read from them travels on in a hidden
field, and no replica has to keep anything between the estimate and the start.
"""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Mapping
from typing import TypeVar

import msgspec
from markupsafe import Markup

from windvane.chassis.decoding import decode
from windvane.formats.tree import Tree, naming
from windvane.web.forms import Upload
from windvane_api import AsyncClient, Document, Question, Study
from windvane_api.problems import invalid

T = TypeVar("T")

DEFAULTS = {"kind": "content", "repeats": "5", "variants": "5", "trials": "20"}


class Materials(msgspec.Struct):
    """What has been read from the uploaded files so far."""

    document: Document | None = None
    questions: list[Question] = []
    table_name: str = ""

    async def take(self, files: Mapping[str, Upload], prompts: AsyncClient) -> None:
        """One bad file does not lose the other, which is read all the same."""
        try:
            if upload := files.get("document"):
                with naming(upload.name):
                    document = await prompts.read_document(upload.data)
                self.document = msgspec.structs.replace(document, name=document.name or upload.name)
        finally:
            if upload := files.get("questions"):
                with naming(upload.name):
                    self.questions = await prompts.read_questions(upload.data)
                self.table_name = upload.name


def study_of(fields: Mapping[str, str], materials: Materials) -> Study:
    def given(*names: str) -> dict[str, object]:
        return {name: fields[name] for name in names if name in fields}

    if not (models := _names(fields.get("models", ""))):
        raise invalid("No model is named. Write one as provider/model, such as `local/smollm2-135m`.")
    design = {"kind": fields.get("kind", DEFAULTS["kind"])} | given("system")
    analysis = {}
    if design["kind"] == "credibility":
        design |= given("trials") | {"manipulations": _names(fields.get("manipulations", "")) or None}
    elif materials.questions:
        design |= given("repeats", "variants")
        design |= {"questions": materials.questions, "document": materials.document}
        analysis = given("judge")
    else:
        raise invalid("There are no questions yet. Choose a question table.")
    study = given("name", "budget_usd") | {
        "models": models,
        "design": design,
        "params": given("temperature", "max_tokens"),
        "analysis": analysis,
    }
    return Tree(None, "").convert(study, Study)


def packed(value: Materials | Study) -> Markup:
    """A value for a hidden field, in letters that no browser changes on the way."""
    return Markup(urlsafe_b64encode(msgspec.json.encode(value)).decode())


def unpacked(field: str, into: type[T]) -> T:
    try:
        data = urlsafe_b64decode(field)
    except ValueError:
        raise invalid("The form was damaged on its way. Load the page again, and fill it in anew.") from None
    value: T = decode(data, into)
    return value


def _names(listed: str) -> list[str]:
    return list(dict.fromkeys(name.strip() for name in re.split(r"[,;\n]", listed) if name.strip()))
