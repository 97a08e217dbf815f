"""What a new OpenAPI document would break for a client that was written against an old one."""

from math import inf

_LOWER_BOUNDS = ("minimum", "exclusiveMinimum", "minLength", "minItems")
_UPPER_BOUNDS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")


def breaks(old, new):
    found = []
    for path, operations in old["paths"].items():
        for method, before in operations.items():
            place = f"{method.upper()} {path}"
            if after := new["paths"].get(path, {}).get(method):
                found += _operation(place, before, after, old, new)
            else:
                found.append(f"{place} is gone")
    return found


def _operation(place, before, after, old, new):
    requests, replies = _Schemas(old, new, sent=True), _Schemas(old, new, sent=False)
    if before["operationId"] != after["operationId"]:
        yield f"{place} has another operation id"
    yield from requests.compare(f"{place} parameters", _parameters(before), _parameters(after))
    body_before, body_after = before.get("requestBody", {}), after.get("requestBody", {})
    if body_after.get("required") and not body_before.get("required"):
        yield f"{place} now needs a body"
    yield from requests.compare_content(f"{place} request", body_before, body_after)
    for status, reply in before["responses"].items():
        if status in after["responses"]:
            yield from replies.compare_content(f"{place} {status}", reply, after["responses"][status])
        elif status.startswith("2"):
            yield f"{place} no longer answers {status}"


def _parameters(operation):
    listed = operation.get("parameters", [])
    return {
        "type": "object",
        "properties": {each["name"]: each["schema"] for each in listed},
        "required": [each["name"] for each in listed if each["required"]],
    }


class _Schemas:
    """What a client has `sent` must still be taken, and what it receives must be something it knows."""

    def __init__(self, old, new, *, sent):
        self._old, self._new, self._sent = old, new, sent

    def compare_content(self, place, before, after):
        for media_type, body in before.get("content", {}).items():
            if media_type not in after.get("content", {}):
                yield f"{place} no longer has {media_type}"
                continue
            for key in ("schema", "x-itemSchema"):
                yield from self.compare(place, body.get(key, {}), after["content"][media_type].get(key, {}))

    def compare(self, place, before, after):
        if self._sent and before.get("default") != after.get("default"):
            yield f"{place} has another default"
        olds, news = _alternatives(before, self._old), _alternatives(after, self._new)
        # Each form that can turn up needs one form on the other side that takes it.
        for given in olds if self._sent else news:
            pairs = [(given, new) for new in news] if self._sent else [(old, given) for old in olds]
            alike = [pair for pair in pairs if self._types_fit(*pair)]
            faults = [list(self._compare_alike(place, *pair)) for pair in alike]
            yield from min(faults, key=len, default=[f"{place} has another type"])

    def _types_fit(self, before, after):
        given, taken = (schema.get("type") for schema in self._given_and_taken(before, after))
        return taken in (None, given) or (given, taken) == ("integer", "number")

    def _given_and_taken(self, before, after):
        return (before, after) if self._sent else (after, before)

    def _compare_alike(self, place, before, after):
        given, taken = self._given_and_taken(before, after)
        if "enum" in taken and not set(given.get("enum", [...])) <= set(taken["enum"]):
            yield f"{place} has other values"
        if self._sent and _is_stricter(before, after):
            yield f"{place} has tighter bounds"
        for name in set(taken.get("required", [])) - set(given.get("required", [])):
            yield f"{place}.{name} " + ("is now needed" if self._sent else "may now be missing")
        for name, field in before.get("properties", {}).items():
            if name in after.get("properties", {}):
                yield from self.compare(f"{place}.{name}", field, after["properties"][name])
            else:
                yield f"{place}.{name} is gone"
        for key in ("items", "additionalProperties"):
            if isinstance(before.get(key), dict) and isinstance(after.get(key), dict):
                yield from self.compare(f"{place}[]", before[key], after[key])
        for pair in zip(before.get("prefixItems", []), after.get("prefixItems", []), strict=False):
            yield from self.compare(f"{place}[]", *pair)


def _alternatives(schema, document):
    if "$ref" in schema:
        return _alternatives(document["components"]["schemas"][schema["$ref"].rpartition("/")[2]], document)
    if "anyOf" in schema:
        return [form for each in schema["anyOf"] for form in _alternatives(each, document)]
    return [schema]


def _is_stricter(before, after):
    return (
        any(after.get(bound, -inf) > before.get(bound, -inf) for bound in _LOWER_BOUNDS)
        or any(after.get(bound, inf) < before.get(bound, inf) for bound in _UPPER_BOUNDS)
        or after.get("pattern") not in (None, before.get("pattern"))
    )
