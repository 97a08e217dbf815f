"""Server-side dry runs against a real kube-apiserver on loopback."""

import secrets
import subprocess
from contextlib import ExitStack, contextmanager

import pytest
import yaml
from tenacity import Retrying, retry_if_result, stop_after_delay, wait_fixed

from tests.deployment.manifests import ARGO, K8S, OVERLAYS, built_in, overlay, pod_templates, rendered
from tests.support.processes import free_port
from tests.support.programs import program


@contextmanager
def running(log, *command):
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            yield
        finally:
            process.kill()


@pytest.fixture(scope="module")
def kubectl(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    key, tokens, token = folder / "accounts.key", folder / "tokens.csv", secrets.token_hex()
    subprocess.run([program("openssl"), "genrsa", "-out", key, "2048"], check=True, capture_output=True)
    tokens.write_text(f"{token},admin,admin,system:masters\n")
    etcd, peers, port = f"http://127.0.0.1:{free_port()}", f"http://127.0.0.1:{free_port()}", free_port()
    store = (
        *(program("etcd"), f"--data-dir={folder / 'etcd'}"),
        *(f"--listen-client-urls={etcd}", f"--advertise-client-urls={etcd}", f"--listen-peer-urls={peers}"),
        *(f"--initial-advertise-peer-urls={peers}", f"--initial-cluster=default={peers}"),
    )
    server = (
        *(program("kube-apiserver"), f"--etcd-servers={etcd}", f"--cert-dir={folder}"),
        *("--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", f"--secure-port={port}"),
        *("--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.96.0.0/24"),
        *(f"--service-account-key-file={key}", f"--service-account-signing-key-file={key}"),
        *("--service-account-issuer=test", f"--token-auth-file={tokens}"),
        "--disable-admission-plugins=ServiceAccount",  # No controller is there to make the default account.
    )
    client = (
        *(program("kubectl"), "--kubeconfig=/dev/null", f"--cache-dir={folder / 'cache'}"),
        *(f"--server=https://127.0.0.1:{port}", "--insecure-skip-tls-verify", f"--token={token}"),
    )

    def run(*arguments, objects=()):
        given = yaml.safe_dump_all(objects)
        return subprocess.run([*client, *arguments], input=given, capture_output=True, text=True, env={})

    with ExitStack() as stack:
        stack.enter_context(running(folder / "etcd.log", *store))
        stack.enter_context(running(folder / "apiserver.log", *server))
        patiently = Retrying(
            retry=retry_if_result(lambda done: done.returncode),
            stop=stop_after_delay(180),
            wait=wait_fixed(0.5),
        )
        patiently(run, "get", "--raw=/readyz")
        run("apply", "--filename", K8S / "base" / "namespace.yaml").check_returncode()
        yield run


def pods_of(name):
    """The profile is enforced on pods alone: a Deployment only draws a warning."""
    pods = []
    for workload, template in pod_templates(overlay(name)).items():
        spec = template["spec"]
        mounted = {mount["name"] for container in spec["containers"] for mount in container["volumeMounts"]}
        claims = mounted - {volume["name"] for volume in spec["volumes"]}
        volumes = [{"name": claim, "persistentVolumeClaim": {"claimName": claim}} for claim in claims]
        metadata = {"name": workload, "namespace": "windvane"}
        spec = spec | {"volumes": spec["volumes"] + volumes}
        pods.append({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec})
    return pods


@pytest.mark.parametrize("name", OVERLAYS)
def test_an_overlay_and_its_pods_are_admitted(kubectl, name):
    strictly = ("apply", "--dry-run=server", "--validate=strict", "--warnings-as-errors")
    applied = kubectl(*strictly, "--filename=-", objects=built_in(overlay(name)))
    assert (applied.returncode, applied.stderr) == (0, "")
    admitted = kubectl(*strictly, "--filename=-", objects=pods_of(name))
    assert (admitted.returncode, admitted.stderr) == (0, "")


def test_what_the_argo_example_needs_is_admitted(kubectl):
    applied = kubectl("apply", "--validate=strict", "--filename=-", objects=built_in(rendered(ARGO)))
    assert (applied.returncode, applied.stderr) == (0, "")


def test_the_restricted_profile_is_enforced(kubectl):
    pod = pods_of("dev")[0]
    pod["spec"]["securityContext"] = {"runAsUser": 0}
    refused = kubectl("apply", "--dry-run=server", "--filename=-", objects=[pod])
    assert refused.returncode != 0
    assert 'violates PodSecurity "restricted' in refused.stderr
