import json

import msgspec
import pytest
from jsonschema import Draft202012Validator

from tests.contract.breaks import breaks
from tests.support.shared import ROOT

every_service = pytest.mark.parametrize("service", ["prompts", "gateway", "scoring", "runs"])


def document(service, folder="."):
    return json.loads((ROOT / "openapi" / folder / f"{service}.json").read_text())


def unintended_breaks(service):
    """Left out, `checker` takes in the built-in model. A new kind or `decide_by` only echoes a request's."""
    intended = (".checker has another default", "[].kind has other values", ".decide_by has other values")
    found = breaks(document(service, "frozen"), document(service))
    return [each for each in found if not each.endswith(intended)]


@every_service
def test_a_client_of_the_frozen_copy_still_works(service):
    assert unintended_breaks(service) == []


def schemas(api):
    return api["components"]["schemas"]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda api: api["paths"].pop("/v1/estimates"), "POST /v1/estimates is gone"),
        (lambda api: schemas(api)["Study"]["properties"].pop("seed"), "request.seed is gone"),
        (lambda api: schemas(api)["Study"]["required"].append("name"), "request.name is now needed"),
        (lambda api: schemas(api)["Study"]["properties"]["models"].update(maxItems=2), "tighter bounds"),
        (lambda api: schemas(api)["Study"]["properties"]["seed"].update(default=1), "another default"),
        (lambda api: schemas(api)["Analysis"]["properties"]["checker"]["enum"].pop(), "other values"),
        (lambda api: schemas(api)["Run"]["required"].remove("status"), "status may now be missing"),
        (lambda api: schemas(api)["Run"]["properties"]["id"].update(type="integer"), "id has another type"),
        (lambda api: schemas(api)["Run"]["properties"]["status"]["enum"].append("odd"), "other values"),
    ],
)
def test_a_break_is_noticed(change, expected):
    changed = document("runs")
    change(changed)
    assert any(expected in found for found in breaks(document("runs"), changed))


def test_additions_break_nothing():
    changed = document("runs")
    schemas(changed)["Study"]["properties"]["notes"] = {"type": "string"}
    schemas(changed)["Study"]["properties"]["models"]["maxItems"] *= 2
    schemas(changed)["Run"]["properties"]["owner"] = {"type": "string"}
    schemas(changed)["Run"]["required"].append("owner")
    assert breaks(document("runs"), changed) == []


@every_service
def test_every_field_is_described(service):
    undescribed = [
        f"{name}.{field}"
        for name, schema in schemas(document(service)).items()
        for field, said in schema.get("properties", {}).items()
        if "description" not in msgspec.json.encode(said).decode() and len(said.get("enum", [])) != 1
    ]
    assert undescribed == []


@every_service
def test_every_json_body_has_an_example_that_fits_its_schema(service):
    api = document(service)
    for path, operations in api["paths"].items():
        for operation in operations.values() if path.startswith("/v1") else ():
            replies = [reply for status, reply in operation["responses"].items() if status.startswith("2")]
            for body in (operation.get("requestBody", {}), *replies):
                if content := body.get("content", {}).get("application/json"):
                    schema = content["schema"] | {"components": api["components"]}
                    assert "example" in content, operation["operationId"]
                    Draft202012Validator(schema).validate(content["example"])
