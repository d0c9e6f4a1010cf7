"""Contestants that are Rust libraries: kodama, linfa, and our own. benches/contestant.rs runs them."""

import json
import os
import subprocess
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from points import sse
from row import Peer, Trial

PROGRAM_SETTING = "RECLUSTER_PEERS_CONTESTANT"


def run(job: Mapping[str, object], trial: Trial) -> NDArray[Any]:
    """What the job gives: its labels, or its one score. The program keeps its own time."""
    columns = trial.load("centers").shape[1]
    request = json.dumps({**job, "seed": trial.seed, "columns": columns})
    with trial.timed():
        # It stops by itself when its input closes, as that does if this process runs out of patience.
        command = [os.environ[PROGRAM_SETTING], "--job", request]
        with subprocess.Popen(
            command, cwd=trial.folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as program:
            assert program.stdout
            output = np.frombuffer(program.stdout.read(), np.float64)
    trial.seconds = float(output[0])
    return output[1:]


def clustering(job: Mapping[str, object], trial: Trial) -> float:
    labels = run(job, trial).astype(int)
    return sse(trial.load("points"), labels)


def scoring(job: Mapping[str, object], trial: Trial) -> float:
    return float(run(job, trial)[0])


def fitting(entry: Mapping[str, object]) -> Peer:
    """Our library's side of an algorithm entry."""
    return partial(clustering, entry)
