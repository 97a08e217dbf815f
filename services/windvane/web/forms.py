"""A submitted form, whatever a sender put into it."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import dataclass
from typing import Any, Self

import msgspec
from litestar import Request
from litestar.datastructures import UploadFile
from markupsafe import Markup

from windvane_api.drafts import Upload
from windvane_api.problems import invalid

AnyRequest = Request[Any, Any, Any]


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

    def packed(self) -> Markup:
        """For a hidden field, in letters that no browser changes on the way."""
        return Markup(urlsafe_b64encode(msgspec.msgpack.encode(self)).decode())

    @classmethod
    def unpacked(cls, packed: str) -> Self:
        try:
            return msgspec.msgpack.decode(urlsafe_b64decode(packed), type=cls)
        except (ValueError, msgspec.MsgspecError):
            raise invalid("The form was damaged on its way.", "Go back, and send it again.") from None
