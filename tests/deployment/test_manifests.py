import json

import kubernetes_validate
import pytest

from tests.deployment.manifests import (
    ARGO,
    OVERLAYS,
    built_in,
    of_kind,
    overlay,
    pod_templates,
    production_with,
    rendered,
)
from tests.support.processes import SERVICES
from tests.support.shared import ROOT

every_overlay = pytest.mark.parametrize("name", OVERLAYS)


@every_overlay
def test_every_object_fits_its_schema(name):
    assert len(overlay(name)) > len(SERVICES)
    for each in built_in(overlay(name)):
        kubernetes_validate.validate(each, "1.34", strict=True)


@every_overlay
def test_each_service_is_a_deployment_with_probes_resources_and_time_to_stop(name):
    deployments = of_kind(overlay(name), "Deployment")
    assert set(deployments) == {f"windvane-{service}" for service in SERVICES}
    for deployment in deployments.values():
        pod = deployment["spec"]["template"]["spec"]
        (container,) = pod["containers"]
        assert container["securityContext"]["readOnlyRootFilesystem"]
        assert container["livenessProbe"]["httpGet"]["path"] == "/healthz"
        assert container["readinessProbe"]["httpGet"]["path"] == "/readyz"
        assert set(container["resources"]) == {"requests", "limits"}
        assert (
            pod["terminationGracePeriodSeconds"] > container["lifecycle"]["preStop"]["sleep"]["seconds"] + 25
        )


@every_overlay
def test_only_the_gateway_gets_provider_keys(name):
    pods = pod_templates(overlay(name))
    assert [each for each, pod in pods.items() if "windvane-provider-keys" in str(pod)] == [
        "windvane-gateway"
    ]


@every_overlay
def test_no_secret_is_committed(name):
    assert not of_kind(overlay(name), "Secret")


@pytest.mark.parametrize("service", ["prompts", "gateway", "scoring", "runs"])
def test_the_http_route_sends_each_route_to_its_service(service):
    rules = of_kind(overlay("production"), "HTTPRoute")["windvane"]["spec"]["rules"]
    backends = {
        match["path"]["value"]: rule["backendRefs"][0]["name"] for rule in rules for match in rule["matches"]
    }
    for route in json.loads((ROOT / "openapi" / f"{service}.json").read_text())["paths"]:
        if route.startswith("/v1/"):
            longest = max(
                (path for path in backends if f"{route}/".startswith(f"{path.rstrip('/')}/")), key=len
            )
            assert backends[longest] == f"windvane-{service}", route


def test_keda_takes_the_place_of_two_autoscalers(tmp_path):
    objects = production_with("keda", tmp_path)
    for name in ("windvane-worker", "windvane-scoring"):
        assert of_kind(objects, "ScaledObject")[name]["spec"]["scaleTargetRef"]["name"] == name
        assert name not in of_kind(objects, "HorizontalPodAutoscaler")


def test_every_service_gets_a_keys_file_that_follows_its_secret(tmp_path):
    assert "WINDVANE_KEYS_FILE" not in str(overlay("production"))
    pods = pod_templates(production_with("teams", tmp_path))
    for service in SERVICES:
        pod = pods[f"windvane-{service}"]["spec"]
        (container,) = pod["containers"]
        variables = {each["name"]: each.get("value") for each in container["env"]}
        folder = variables["WINDVANE_KEYS_FILE"].removesuffix("/keys.yaml")
        (mount,) = [each for each in container["volumeMounts"] if each["mountPath"] == folder]
        assert "subPath" not in mount
        assert {"name": mount["name"], "secret": {"secretName": "windvane-teams"}} in pod["volumes"]
        assert "WINDVANE_API_KEYS" in variables


def test_the_argo_example_has_an_account_and_a_way_through_the_network_policy():
    objects = rendered(ARGO)
    (namespace,) = of_kind(objects, "Namespace").values()
    policy = of_kind(overlay("production"), "NetworkPolicy")["windvane-among-themselves"]
    (allowed,) = filter(
        None, (each.get("namespaceSelector") for each in policy["spec"]["ingress"][0]["from"])
    )
    assert allowed["matchLabels"].items() <= namespace["metadata"]["labels"].items()
    workflow = of_kind(objects, "WorkflowTemplate")["release"]["spec"]
    assert workflow["serviceAccountName"] in of_kind(objects, "ServiceAccount")
    assert workflow["volumes"][0]["configMap"]["name"] in of_kind(objects, "ConfigMap")
