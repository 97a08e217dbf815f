"""The Kubernetes manifests, as kustomize renders them."""

import shutil
import subprocess
from functools import cache

import yaml

from tests.support.programs import program
from tests.support.shared import ROOT

OVERLAYS = ("dev", "production")
K8S = ROOT / "k8s"
ARGO = K8S / "examples" / "argo"


@cache
def rendered(folder):
    built = subprocess.run([program("kustomize"), "build", folder], capture_output=True, text=True)
    assert built.returncode == 0, built.stderr
    return list(yaml.safe_load_all(built.stdout))


def overlay(name):
    return rendered(K8S / "overlays" / name)


def production_with(component, folder):
    """The production overlay with one of its components uncommented."""
    production = shutil.copytree(K8S, folder / "k8s") / "overlays" / "production"
    file, line = production / "kustomization.yaml", f"- ../../components/{component}"
    file.write_text(file.read_text().replace(f"# {line}", line))
    return rendered(production)


def built_in(objects):
    """Without the kinds that a cluster knows only once their definitions are installed."""
    return [each for each in objects if not each["apiVersion"].startswith(("gateway.", "argoproj."))]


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
