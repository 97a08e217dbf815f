import json
import shutil

import kubernetes_validate
import pytest

from tests.deployment.manifests import K8S, OVERLAYS, of_kind, overlay, pod_templates, rendered
from tests.support.processes import SERVICES
from tests.support.shared import ROOT

every_overlay = pytest.mark.parametrize("name", OVERLAYS)


@every_overlay
def test_every_object_fits_its_schema(name):
    assert len(overlay(name)) > len(SERVICES)
    for each in overlay(name):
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
def test_the_ingress_sends_each_route_to_its_service(service):
    (rule,) = of_kind(overlay("production"), "Ingress")["windvane"]["spec"]["rules"]
    backends = {each["path"]: each["backend"]["service"]["name"] for each in rule["http"]["paths"]}
    for route in json.loads((ROOT / "openapi" / f"{service}.json").read_text())["paths"]:
        if route.startswith("/v1/"):
            longest = max(
                (path for path in backends if f"{route}/".startswith(f"{path.rstrip('/')}/")), key=len
            )
            assert backends[longest] == f"windvane-{service}", route


def test_keda_takes_the_place_of_the_workers_autoscaler(tmp_path):
    production = shutil.copytree(K8S, tmp_path / "k8s") / "overlays" / "production"
    file = production / "kustomization.yaml"
    file.write_text(file.read_text().replace("# - ../../components/keda", "- ../../components/keda"))
    objects = rendered(production)
    assert (
        of_kind(objects, "ScaledObject")["windvane-worker"]["spec"]["scaleTargetRef"]["name"]
        == "windvane-worker"
    )
    assert "windvane-worker" not in of_kind(objects, "HorizontalPodAutoscaler")
