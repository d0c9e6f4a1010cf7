"""Times one contestant on one row, in a process of its own."""

import csv
import json
import os
import signal
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from places import HERE
from row import Command, Result, Row

CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
THREAD_SETTINGS = (
    "MKL_NUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "PARLAY_NUM_THREADS",
    "POLARS_MAX_THREADS",
    "RAYON_NUM_THREADS",
)
# These would hold OpenBLAS to the kernels of another processor.
HANDICAPS = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


class Failed(Exception):
    """A contestant gave no answer."""


class Stopped(Failed):
    """A contestant had clearly lost."""


def environment(row: Row, threads: int) -> dict[str, str]:
    inherited = {key: value for key, value in os.environ.items() if key not in HANDICAPS}
    return {**inherited, **dict.fromkeys(THREAD_SETTINGS, str(threads)), **row.environment}


def peer(row: Row, name: str, folder: Path, threads: int, patience: float) -> Result:
    """A peer's result, or under any other name our library's."""
    launches = row.repeats if row.clock == "process" else 1

    def once() -> Result:
        arguments = [row.name, name, folder, threads, row.repeats // launches, patience]
        elapsed, peak = watch([sys.executable, HERE / "contestant.py", *arguments], environment(row, threads))
        seconds, answer = json.loads((folder / "answer.json").read_text())
        return Result(elapsed if row.clock == "process" else seconds, answer, peak, threads)

    return fastest(once() for _ in range(launches))


def ours(row: Row, binary: Path, folder: Path, threads: int) -> Result:
    """recluster's result through its command line."""
    is_whole = row.clock in ("process", "our process")
    launches, settings = row.repeats if is_whole else 1, environment(row, threads)
    if row.command:
        return fastest(our_command(row.command, binary, folder, settings) for _ in range(launches))
    file, out = folder / "experiment.yaml", folder / "results"
    experiment = row.experiment(folder) if callable(row.experiment) else row.experiment
    defaults = {"name": "peers", "seed": 1, "repeats": row.repeats // launches, "shuffle": False}
    datasets = {"datasets": [{"name": "points", "file": "points.npy"}]}
    # JSON is YAML too.
    file.write_text(json.dumps({**defaults, **datasets, **experiment}, indent=2))
    # A whole process may overlap its runs, as it would for a user.
    options = ["--out", out, "--fresh", "--threads", threads, *([] if is_whole else ["--jobs", "1"])]

    def once() -> Result:
        seconds, peak = watch([binary, "run", file, *options], settings)
        if not is_whole:
            seconds = min(first_algorithms(row.clock, out / "timings.csv"))
        answer = fmean(first_algorithms(experiment["metrics"][0], out / "runs.csv"))
        iterations = (
            first_algorithms("iterations", out / "runs.csv") if row.work and row.work.iterated else [1]
        )
        return Result(seconds, answer, peak, threads, min(iterations))

    return fastest(once() for _ in range(launches))


def our_command(command: Command, binary: Path, folder: Path, settings: Mapping[str, str]) -> Result:
    with TemporaryDirectory(dir=folder) as scratch:
        out = Path(scratch, "results")
        seconds, peak = watch([binary, *command.arguments(folder), "--out", out], settings)
        return Result(seconds, command.answer(out), peak, int(settings["RAYON_NUM_THREADS"]))


def fastest(results: Iterable[Result]) -> Result:
    return min(results, key=lambda result: result.seconds)


def watch(command: Sequence[object], environment: Mapping[str, str]) -> tuple[float, int]:
    """The command's seconds and peak bytes."""
    watched = [sys.executable, "-SE", str(HERE / "stopwatch.py"), *map(str, command)]
    done = subprocess.run(watched, env=environment, capture_output=True, text=True, check=False)
    if done.returncode == 256 - signal.SIGALRM:
        raise Stopped
    if done.returncode != 0:
        raise Failed(f"exit status {done.returncode}\n{done.stderr.strip()}")
    seconds, peak = done.stdout.split()[-2:]
    return float(seconds), int(peak)


def first_algorithms(column: str, path: Path) -> list[float]:
    """The values in a column of a results file that belong to its first algorithm."""
    with path.open(newline="", encoding="utf-8-sig") as file:
        lines = list(csv.DictReader(file))
    cells = [line[column] for line in lines if line["algorithm"] == lines[0]["algorithm"]]
    if not cells or not all(cells):
        raise Failed(f"{path} lacks a value for {column}")
    return [float(cell) for cell in cells]
