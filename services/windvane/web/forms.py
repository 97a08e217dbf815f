"""A submitted form, whatever a sender put into it."""

from dataclasses import dataclass
from typing import Any, Self

from litestar import Request
from litestar.datastructures import UploadFile

from windvane_api.problems import invalid

AnyRequest = Request[Any, Any, Any]


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes


@dataclass(frozen=True)
class Form:
    """A field that was left empty is absent."""

    fields: dict[str, str]
    files: dict[str, list[Upload]]

    @classmethod
    async def of(cls, request: AnyRequest) -> Self:
        try:
            sent = await request.form()
        except (ValueError, LookupError):
            raise invalid(
                "The form is not in UTF-8.", "Load the page again, and send it from there."
            ) from None
        form = cls({}, {})
        for name, value in sent.multi_items():
            if isinstance(value, UploadFile):
                form.files.setdefault(name, []).append(Upload(value.filename, await value.read()))
            elif isinstance(value, str) and value.strip():
                form.fields[name] = value.strip().replace("\r\n", "\n")
        return form
