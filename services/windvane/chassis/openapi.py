"""The OpenAPI document of an app.

Routes and parameters come from Litestar, and schemas from msgspec, which also does the validating.
"""

import inspect
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

import msgspec
from litestar import Litestar, Response
from litestar.handlers import HTTPRouteHandler
from litestar.params import HeaderParameter, ParameterKwarg, PathParameter, QueryParameter
from litestar.routes import HTTPRoute
from litestar.typing import FieldDefinition

from windvane_api.problems import Problem

Json = dict[str, Any]
Content = Mapping[str, object]

_ERRORS = {
    400: "The input is invalid, or a count is over its limit. `detail` names the field and the remedy.",
    401: "Keys are set, and none of them was sent.",
    402: "The team's monthly budget is spent.",
    403: "The key's role or team does not allow this. Without keys: the site or host name is foreign.",
    404: "There is no such thing.",
    409: "The run is not in a state that allows this.",
    413: "The input is over a stated size.",
    422: "The `Idempotency-Key` was used before with another body.",
    429: "The queue is full. Try again after `Retry-After` seconds.",
    502: "The provider failed. `code` says how, and `retryable` whether to try again.",
    503: "The service, its database or a service that it needs is down. Try again.",
    504: "The provider did not answer in time.",
}


def openapi_extras(
    *,
    request: Content | None = None,
    reply: Content | None = None,
    errors: Sequence[int] = (),
    error_body: Content | None = None,
) -> dict[str, object]:
    """A handler's `opt`, for what its signature cannot say.

    Bodies map a media type to a wire type, to `bytes` or to `str`. For NDJSON and events, name the type of
    one row. `errors` are the statuses beyond those of every route.
    """
    return {"request": request, "reply": reply, "errors": errors, "error_body": error_body}


IdempotencyKey = Annotated[
    str | None,
    HeaderParameter(
        name="Idempotency-Key",
        min_length=1,
        max_length=300,
        description="With the same body, a repeated key gives the stored reply, and pays for nothing.",
    ),
]

# What the routes that take a file share.
FILE_BODY = openapi_extras(request={"application/octet-stream": bytes})
ColumnChoices = Annotated[
    list[str] | None,
    QueryParameter(description="The heading to take for a column, as `expected=gold`. Once for each."),
]
Encoding = Annotated[
    str | None,
    QueryParameter(description="The code page of a text file that is not Unicode, such as `windows-1252`."),
]


def openapi_document(app: Litestar) -> Json:
    schemas: Json = {}
    paths: Json = {}
    for path, method, handler in _operations(app):
        paths.setdefault(path, {})[method] = _Operation(handler, schemas).describe(path)
    names = sorted({handler.opt.get("service", "") for _, _, handler in _operations(app)} - {""})
    return {
        "openapi": "3.1.0",
        "info": {"title": f"Windvane {', '.join(names)}".strip(), "version": version("windvane")},
        "security": [{"key": []}, {}],
        "paths": paths,
        "components": {
            "schemas": dict(sorted(schemas.items())),
            "securitySchemes": {
                "key": {
                    "type": "http",
                    "scheme": "bearer",
                    "description": "A key from the keys file or `WINDVANE_API_KEYS`.",
                }
            },
        },
    }


def _operations(app: Litestar) -> Iterator[tuple[str, str, HTTPRouteHandler]]:
    for route in sorted(app.routes, key=lambda route: (not route.path.startswith("/v1"), route.path_format)):
        if isinstance(route, HTTPRoute):
            for method, (handler, _) in sorted(route.route_handler_map.items()):
                if method != "OPTIONS" and handler.resolve_include_in_schema():
                    yield route.path_format, method.lower(), handler


class _Operation:
    """Describes one handler, and adds the schemas that it refers to."""

    def __init__(self, handler: HTTPRouteHandler, schemas: Json) -> None:
        self._handler = handler
        self._fields = handler.parsed_fn_signature.parameters
        self._schemas = schemas
        self._examples = _examples(handler.opt.get("service", "chassis")).get(str(handler.operation_id), {})

    def describe(self, path: str) -> Json:
        summary, _, rest = inspect.cleandoc(self._handler.fn.__doc__ or "").partition("\n\n")
        body = self._request_body()
        parameters = [
            self._parameter(field, field.kwarg_definition)
            for field in self._fields.values()
            if isinstance(field.kwarg_definition, ParameterKwarg)
            and field.name not in self._handler.resolve_dependencies()
        ]
        operation = {
            "operationId": self._handler.operation_id,
            "tags": [self._handler.opt.get("service", "operations")],
            "summary": " ".join(summary.split()),
            "description": rest,
            "parameters": parameters,
            "requestBody": body,
            "responses": self._success() | self._errors(path, takes_input=bool(body or parameters)),
        }
        security: Json = {"security": [{}]} if self._handler.opt.get("probe") else {}
        return {name: value for name, value in operation.items() if value} | security

    def _parameter(self, field: FieldDefinition, declared: ParameterKwarg) -> Json:
        place = {HeaderParameter: "header", PathParameter: "path"}.get(type(declared), "query")
        plain = next(
            (each for each in field.inner_types if field.is_optional and not each.is_none_type), field
        )
        bounds = {
            name: getattr(declared, name) for name in ("ge", "le", "min_length", "max_length", "pattern")
        }
        schema = self._schema(Annotated[plain.annotation, msgspec.Meta(**bounds)])
        if field.has_default and field.default is not None:
            schema["default"] = field.default
        return {
            "name": declared.name or field.name,
            "in": place,
            "required": not (field.has_default or field.is_optional),
            "description": declared.description or "",
            "schema": schema,
        }

    def _request_body(self) -> Json | None:
        data = self._fields.get("data")
        content = self._handler.opt.get("request") or (data and {"application/json": data.annotation})
        if not content:
            return None
        return {"required": not (data and data.is_optional), "content": self._content(content, "request")}

    def _success(self) -> Json:
        status, returned = str(self._handler.status_code), self._handler.parsed_fn_signature.return_type
        if returned.is_subclass_of(Response) and returned.inner_types:
            returned = returned.inner_types[0]
        if returned.is_none_type:
            return {status: {"description": "Done."}}
        content = self._handler.opt.get("reply") or {"application/json": returned.annotation}
        return {status: {"description": "Done.", "content": self._content(content, "reply")}}

    def _errors(self, path: str, *, takes_input: bool) -> Json:
        statuses = {503, *self._handler.opt.get("errors", ())}
        if not self._handler.opt.get("probe"):
            statuses |= {401, 403}
        if takes_input:
            statuses |= {400, 413}
        if "{" in path:
            statuses.add(404)
        content = self._content(self._handler.opt.get("error_body") or {"application/problem+json": Problem})
        return {
            str(status): {"description": _ERRORS[status], "content": content} for status in sorted(statuses)
        }

    def _content(self, content: Content, example: str = "") -> Json:
        bodies = {media_type: self._body(media_type, body) for media_type, body in content.items()}
        if example in self._examples:
            next(iter(bodies.values()))["example"] = self._examples[example]
        return bodies

    def _body(self, media_type: str, body: object) -> Json:
        if body is bytes:
            return {"schema": {"type": "string", "format": "binary"}}
        if media_type == "text/event-stream":
            data = {
                "type": "string",
                "contentMediaType": "application/json",
                "contentSchema": self._schema(body),
            }
            fields = {"event": {"type": "string"}, "id": {"type": "string"}, "data": data}
            return {"schema": {"type": "object", "description": "One event.", "properties": fields}}
        if body is not str and re.search("ndjson|jsonl", media_type):
            return {"schema": {"type": "string"}, "x-itemSchema": self._schema(body)}
        return {"schema": self._schema(body)}

    def _schema(self, annotation: object) -> Json:
        (schema,), components = msgspec.json.schema_components(
            [annotation], ref_template="#/components/schemas/{name}"
        )
        self._schemas.update(_with_open_tuples(components))
        return _with_open_tuples(schema)


def _with_open_tuples(schema: Json) -> Json:
    """Client generators refuse `"items": false`, and `maxItems` says the same."""

    def rewritten(value: Any) -> Any:
        if isinstance(value, dict):
            return _with_open_tuples(value)
        return [rewritten(each) for each in value] if isinstance(value, list) else value

    return {name: rewritten(value) for name, value in schema.items() if (name, value) != ("items", False)}


@cache
def _examples(service: str) -> Json:
    """A request and a reply for each operation id, from the file beside the service's code."""
    file = Path(__file__).parents[1] / service / "examples.yaml"
    return msgspec.yaml.decode(file.read_bytes(), type=Json) if file.exists() else {}
