"""The production manifests' own commands and variables, run without a container engine.

Only what a cluster would provide is swapped in: addresses, Secrets and the folders behind volumes.
"""

import asyncio
import os
import subprocess
from contextlib import ExitStack
from pathlib import Path

import httpx

from tests.deployment.manifests import of_kind, overlay, pod_templates
from tests.support.processes import SERVICES, WINDVANE, free_port
from tests.support.programs import program
from tests.support.upstream import prompt_of
from tests.support.waiting import eventually
from windvane.scoring.entailment import files as entailment_files


class Cluster(ExitStack):
    def __init__(self, folder, objects, secrets):
        super().__init__()
        self.ports = {f"windvane-{service}": free_port() for service in SERVICES}
        self._folder = folder
        self._models = _models_of_the_image(folder / "models")
        self._pods = pod_templates(objects)
        self._sources = secrets | {name: each["data"] for name, each in of_kind(objects, "ConfigMap").items()}

    def start(self, name, *, instead=None):
        pod = self._pods[name]["spec"]
        (container,) = pod["containers"]
        mounts = self._mounts(name, pod)
        command = instead or [
            self._local(word, name, mounts) for word in container["command"] + container["args"]
        ]
        variables = {
            key: self._local(value, name, mounts) for key, value in self._variables(container).items()
        }
        variables |= {"PATH": f"{Path(WINDVANE).parent}:{os.defpath}", "TMPDIR": mounts["/tmp"]}
        variables["WINDVANE_MODELS_DIR"] = self._models
        writable = [
            mounts[mount["mountPath"]] for mount in container["volumeMounts"] if not mount.get("readOnly")
        ]
        sandbox = _sandbox(pod["securityContext"]["runAsUser"], writable)
        with self.log(name).open("w") as log:
            process = subprocess.Popen([*sandbox, *command], env=variables, stdout=log, stderr=log)
        self.callback(process.wait)
        self.callback(process.kill)
        return process

    def log(self, name):
        return self._folder / f"{name}.log"

    def _mounts(self, name, pod):
        folders = {volume["name"]: self._folder / name / volume["name"] for volume in pod["volumes"]}
        for volume in pod["volumes"]:
            folders[volume["name"]].mkdir(parents=True, exist_ok=True)
            folders[volume["name"]].chmod(0o777)
            for file, text in self._sources.get(volume.get("configMap", {}).get("name"), {}).items():
                (folders[volume["name"]] / file).write_text(text)
        return {
            each["mountPath"]: str(folders[each["name"]]) for each in pod["containers"][0]["volumeMounts"]
        }

    def _variables(self, container):
        variables = {}
        for source in container.get("envFrom", []):
            variables |= self._sources.get(source["secretRef"]["name"], {})
        for variable in container["env"]:
            if "value" in variable:
                variables[variable["name"]] = variable["value"]
                continue
            (reference,) = variable["valueFrom"].values()
            if reference["name"] in self._sources or not reference.get("optional"):
                variables[variable["name"]] = self._sources[reference["name"]][reference["key"]]
        return variables

    def _local(self, word, name, mounts):
        for path, folder in mounts.items():
            if word.startswith(f"{path}/"):
                return folder + word.removeprefix(path)
        for service, port in self.ports.items():
            word = word.replace(f"//{service}:8000", f"//127.0.0.1:{port}")
        return {"0.0.0.0": "127.0.0.1", "8000": str(self.ports.get(name))}.get(word, word)


def _models_of_the_image(folder):
    (model := folder / entailment_files.REPOSITORY.replace("/", "--")).mkdir(parents=True)
    for name, file in entailment_files.fetch(None).items():
        (model / name).symlink_to(file)
    return str(folder)


def _sandbox(user, writable):
    """A read-only root, and not as root. The right to read stays, since Python may lie in root's home."""
    command = [
        program("bwrap"),
        "--ro-bind",
        "/",
        "/",
        "--dev",
        "/dev",
        "--remount-ro",
        "/dev",
        "--unshare-pid",
    ]
    command += ["--die-with-parent", *(word for folder in writable for word in ("--bind", folder, folder))]
    if os.geteuid() == 0:
        command += [program("setpriv"), f"--reuid={user}", f"--regid={user}", "--clear-groups"]
        command += ["--inh-caps=-all,+dac_read_search", "--ambient-caps=+dac_read_search"]
    return command


async def test_the_five_pods_run_the_drift_job_which_catches_a_model_that_got_worse(
    tmp_path, database_url, upstream
):
    secrets = {
        "windvane-keys": {"keys": "among-services,for-the-job", "drift": "for-the-job"},
        "windvane-database": {"uri": database_url},
        "windvane-provider-keys": {"OPENAI_API_KEY": "sk-test", "OPENAI_BASE_URL": upstream.url},
    }
    with Cluster(tmp_path, overlay("production"), secrets) as cluster:
        pods = {name: cluster.start(name) for name in cluster.ports}
        async with httpx.AsyncClient(trust_env=False) as http:
            for name, pod in pods.items():
                await eventually(lambda name=name, pod=pod: _is_ready(http, cluster, name, pod))

        async def finished(**how):
            status = await asyncio.to_thread(cluster.start("windvane-drift", **how).wait)
            return status, cluster.log("windvane-drift").read_text()

        status, said = await finished(instead=["touch", tmp_path / "outside"])
        assert "Read-only file system" in said
        status, said = await finished(instead=["id", "-u"])
        assert int(said) != 0

        upstream.reply = _right_answer
        status, said = await finished()
        assert status == 0, said
        upstream.reply = "I do not know."
        status, said = await finished()
        assert status == 1, said
    assert len(upstream.calls) == 2 * 3 * 5


def _right_answer(body):
    question = prompt_of(body).splitlines()[-1]
    return "No." if "gift" in question else "30 days." if "returns" in question else "3 days."


async def _is_ready(http, cluster, name, pod):
    assert pod.poll() is None, cluster.log(name).read_text()
    try:
        return (await http.get(f"http://127.0.0.1:{cluster.ports[name]}/readyz")).is_success
    except httpx.TransportError:
        return False
