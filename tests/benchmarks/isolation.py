"""Running a benchmark where nothing but loopback exists, so that no peer can call home."""

import os
import resource
import subprocess
import sys

PEER_ENV = {
    "DO_NOT_TRACK": "1",
    "HF_HUB_OFFLINE": "1",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_LOG": "ERROR",
    "PROMPTFOO_DISABLE_TELEMETRY": "1",
    "PROMPTFOO_DISABLE_UPDATE": "1",
}

_INSIDE = "WINDVANE_BENCHMARK_ISOLATED"


def isolate():
    """Start this program again in a network namespace of its own, unless it is in one already."""
    if _INSIDE not in os.environ:
        as_user = [] if os.getuid() == 0 else ["--map-current-user", "--keep-caps"]
        command = ["unshare", "--net", *as_user, sys.executable, *sys.orig_argv[1:]]
        os.execvpe("unshare", command, os.environ | {_INSIDE: "1"})
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
