"""The process behind one local model. It prints one line: its address, or a problem as JSON."""

import os
import sys
from pathlib import Path
from threading import Thread

import msgspec
import xllamacpp

from windvane.local.model_files import gguf_file
from windvane.local.models import LocalModel
from windvane_api.problems import ProblemError, invalid


def main(folder: Path, name: str, model: LocalModel) -> None:
    watcher = Thread(target=_end_with_parent, daemon=True)
    watcher.start()
    parent = os.fdopen(os.dup(sys.stdout.fileno()), "w", buffering=1, encoding="utf-8")
    failure = None
    try:
        folder.mkdir(parents=True, exist_ok=True)
        file = gguf_file(model, folder)
        _send_output_to(folder / "llama.log")
        server = xllamacpp.Server(_parameters(file, name, model.context_tokens))
    except ProblemError as error:
        failure = error
    except OSError as error:
        failure = invalid(f"{error}.", f"Check that {folder} can be written to.")
    except RuntimeError:
        failure = invalid("llama.cpp cannot load its file.", f"See {folder / 'llama.log'}.")
    line = msgspec.json.encode(failure.problem).decode() if failure else f"{server.listening_address}/v1"
    print(line, file=parent)
    watcher.join()


def _parameters(file: Path, name: str, context_tokens: int) -> xllamacpp.CommonParams:
    parameters = xllamacpp.CommonParams()
    parameters.model.path = str(file)
    parameters.model_alias = {name}
    parameters.n_ctx = context_tokens
    parameters.cache_ram_mib = 1024
    parameters.ui = False
    parameters.cpuparams.n_threads = parameters.cpuparams_batch.n_threads = _threads()
    # llama.cpp filters its samples unless told not to. A study's parameters must be the only ones.
    sampling = parameters.sampling
    sampling.temp, sampling.top_k, sampling.top_p, sampling.min_p = 1.0, 0, 1.0, 0.0
    return parameters


def _threads() -> int:
    if (asked := os.getenv("WINDVANE_LOCAL_THREADS", "")).isdigit():
        return max(1, int(asked))
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 8)


def _send_output_to(log: Path) -> None:
    with log.open("w") as file:
        os.dup2(file.fileno(), sys.stdout.fileno())
        os.dup2(file.fileno(), sys.stderr.fileno())


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], msgspec.json.decode(sys.argv[3], type=LocalModel))
