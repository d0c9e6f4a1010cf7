"""Times one contestant on one row, in a process of its own."""

import csv
import json
import os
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


def peer(row: Row, name: str, folder: Path) -> Result:
    """The peer's better result of one thread and all."""

    def once(threads: int) -> Result:
        environment = {key: value for key, value in os.environ.items() if key not in HANDICAPS}
        environment |= dict.fromkeys(THREAD_SETTINGS, str(threads))
        command = [sys.executable, HERE / "contestant.py", row.name, name, folder, threads, repeats(row)]
        elapsed, peak = watch(command, environment)
        seconds, answer = json.loads((folder / "answer.json").read_text())
        return Result(elapsed if row.clock == "process" else seconds, answer, peak, threads)

    return fastest(once(threads) for threads in sorted({1, CORES}) for _ in range(launches(row)))


def ours(row: Row, binary: Path, folder: Path) -> Result:
    """recluster's result through its command line, with its default of all threads."""
    if row.command:
        return fastest(our_command(row.command, binary, folder) for _ in range(launches(row)))
    experiment, out = folder / "experiment.yaml", folder / "results"
    defaults = {"name": "peers", "seed": 1, "repeats": repeats(row), "shuffle": False}
    datasets = {"datasets": [{"name": "points", "file": "points.npy"}]}
    # JSON is YAML too.
    experiment.write_text(json.dumps({**defaults, **datasets, **row.experiment}, indent=2))
    # A whole process may overlap its runs, as it would for a user.
    jobs = [] if row.clock == "process" else ["--jobs", "1"]

    def once() -> Result:
        seconds, peak = watch([binary, "run", experiment, "--out", out, "--fresh", *jobs], os.environ)
        if row.clock != "process":
            seconds = min(first_algorithms(row.clock, out / "timings.csv"))
        answers = first_algorithms(row.experiment["metrics"][0], out / "runs.csv")
        return Result(seconds, fmean(answers), peak, CORES)

    return fastest(once() for _ in range(launches(row)))


def our_command(command: Command, binary: Path, folder: Path) -> Result:
    with TemporaryDirectory(dir=folder) as scratch:
        out = Path(scratch, "results")
        seconds, peak = watch([binary, *command.arguments(folder), "--out", out], os.environ)
        return Result(seconds, command.answer(out), peak, CORES)


def launches(row: Row) -> int:
    return row.repeats if row.clock == "process" else 1


def repeats(row: Row) -> int:
    return row.repeats // launches(row)


def fastest(results: Iterable[Result]) -> Result:
    return min(results, key=lambda result: result.seconds)


def watch(command: Sequence[object], environment: Mapping[str, str]) -> tuple[float, int]:
    """The command's seconds and peak bytes."""
    watched = [sys.executable, "-SE", str(HERE / "stopwatch.py"), *map(str, command)]
    done = subprocess.run(watched, env=environment, capture_output=True, text=True, check=False)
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
