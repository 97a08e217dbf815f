"""CPU time and memory of processes, each with all its descendants."""

import re
import time
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread

import httpx
import psutil

_MIB = 1024 * 1024


def cpu_s(*pids):
    """User and system time so far, that of children which have ended included."""
    return sum(_each(pids, lambda process: sum(process.cpu_times()[:4])))


def memory_mib(*pids):
    """The proportional set size, in which a page that several processes share counts once."""
    return sum(_each(pids, lambda process: process.memory_full_info().pss)) / _MIB


def peak_mb(pid):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) * 1024 / 1e6


def longest_probe_s(url, until):
    longest = 0
    with httpx.Client(trust_env=False, timeout=None) as http:
        while not until.done():
            started = time.perf_counter()
            http.get(f"{url}/healthz").raise_for_status()
            longest = max(longest, time.perf_counter() - started)
            time.sleep(0.02)
    return longest


class PeakMemory:
    """`with PeakMemory(pid) as peak: ...`, then read `peak.mib`."""

    def __init__(self, *pids, every_s=0.25):
        self.mib = 0.0
        self._pids = pids
        self._every_s = every_s
        self._done = Event()
        self._sampler = Thread(target=self._sample, daemon=True)

    def __enter__(self):
        self._sampler.start()
        return self

    def __exit__(self, *_):
        self._done.set()
        self._sampler.join()

    def _sample(self):
        while not self._done.is_set():
            self.mib = max(self.mib, memory_mib(*self._pids))
            self._done.wait(self._every_s)


def _each(pids, measure):
    for pid in pids:
        with suppress(psutil.NoSuchProcess):
            root = psutil.Process(pid)
            for process in [root, *root.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    yield measure(process)
