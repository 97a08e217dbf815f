"""The Kubernetes manifests, as kustomize renders them."""

import subprocess
from functools import cache

import yaml

from tests.support.programs import program
from tests.support.shared import ROOT

OVERLAYS = ("dev", "production")
K8S = ROOT / "k8s"


@cache
def rendered(folder):
    built = subprocess.run([program("kustomize"), "build", folder], capture_output=True, text=True)
    assert built.returncode == 0, built.stderr
    return list(yaml.safe_load_all(built.stdout))


def overlay(name):
    return rendered(K8S / "overlays" / name)


def of_kind(objects, kind):
    return {each["metadata"]["name"]: each for each in objects if each["kind"] == kind}


def pod_templates(objects):
    """Each workload's pod, by the workload's name."""
    specs = {
        each["metadata"]["name"]: each["spec"]["jobTemplate"]["spec"]
        if each["kind"] == "CronJob"
        else each["spec"]
        for each in objects
        if each["kind"] in ("Deployment", "StatefulSet", "CronJob")
    }
    return {name: spec["template"] for name, spec in specs.items()}
