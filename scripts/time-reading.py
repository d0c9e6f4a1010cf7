"""Times the reading of a million rows by 16 columns, beside pandas, polars and scipy, and prints a table.

It needs scripts/requirements-files.txt. Each figure is the best of seven, taken in turns. Ours is always a
new process's first read. A peer's later reads reuse its memory, so the first peer is timed both ways.
"""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import polars as pl
import scipy.io

PROJECT = Path(__file__).resolve().parents[1]
ROWS, COLUMNS = 1_000_000, 16
PEERS: dict[str, dict[str, Callable[[Path], object]]] = {
    ".csv": {"pandas": pd.read_csv, "polars": pl.read_csv},
    ".parquet": {"pandas": pd.read_parquet, "polars": pl.read_parquet},
    ".mat": {"scipy": scipy.io.loadmat},
}


def write(folder: Path) -> None:
    rng = np.random.default_rng(0)
    values = rng.normal(0, 10, (ROWS, COLUMNS))
    names = [f"x{column}" for column in range(COLUMNS)]
    floats = pl.DataFrame(values, schema=names)
    whole = pl.DataFrame(rng.integers(1000, size=values.shape), schema=names)
    ids = pl.Series("id", [f"S{row:08}" for row in rng.permutation(ROWS)])
    floats.write_csv(folder / "full precision.csv")
    floats.write_csv(folder / "four decimals.csv", float_precision=4)
    whole.write_csv(folder / "whole numbers.csv")
    whole.select(ids, pl.all()).write_csv(folder / "whole numbers and identifiers.csv")
    floats.to_pandas().to_parquet(folder / "floats, Snappy.parquet")
    whole.write_parquet(folder / "whole numbers, Zstandard.parquet")
    scipy.io.savemat(folder / "floats.mat", {"X": values})
    scipy.io.savemat(folder / "floats, compressed.mat", {"X": values}, do_compression=True)


def build() -> str:
    command = [
        "cargo",
        "build",
        "--release",
        "--bench",
        "contestant",
        "--message-format=json-render-diagnostics",
    ]
    built = subprocess.run(command, cwd=PROJECT, check=True, stdout=subprocess.PIPE, text=True)
    messages = (json.loads(line) for line in built.stdout.splitlines())
    return next(
        str(it["executable"]) for it in messages if it.get("executable") and "bench" in it["target"]["kind"]
    )


def ours(program: str, path: Path) -> float:
    """The seconds of `Dataset::read`, which the program takes itself."""
    return float(subprocess.run([program, "--read", path], check=True, capture_output=True).stdout)


def theirs(read: Callable[[Path], object], path: Path) -> float:
    start = time.perf_counter()
    _kept = read(path)
    return time.perf_counter() - start


def theirs_first(path: Path) -> float:
    return float(subprocess.run([sys.executable, __file__, path], check=True, capture_output=True).stdout)


def first_read(path: Path) -> float:
    """The first peer's seconds, after a tiny file has made it load its code and start its threads."""
    read = next(iter(PEERS[path.suffix].values()))
    read(path.parent.parent / f"tiny{path.suffix}")
    return theirs(read, path)


def main() -> None:
    program = build()
    with TemporaryDirectory() as scratch:
        folder, tiny = Path(scratch, "large"), pd.DataFrame({"x": [1.5]})
        folder.mkdir()
        write(folder)
        tiny.to_csv(Path(scratch, "tiny.csv"))
        tiny.to_parquet(Path(scratch, "tiny.parquet"))
        scipy.io.savemat(Path(scratch, "tiny.mat"), {"x": 1.5})
        print("| File | Our ms | The first peer's first read | The peers' later reads |\n|---|--:|--:|---|")
        for path in sorted(folder.iterdir(), key=lambda path: (path.suffix, path.stem)):
            peers = PEERS[path.suffix]
            timers: list[Callable[[Path], float]] = [
                partial(ours, program),
                theirs_first,
                *(partial(theirs, read) for read in peers.values()),
            ]
            own, first, *others = np.min([[timer(path) for timer in timers] for _ in range(7)], axis=0) * 1000
            shown = ", ".join(f"{name} {best:.0f}" for name, best in zip(peers, others, strict=True))
            print(f"| {path.suffix}, {path.stem} | {own:.0f} | {first:.0f} | {shown} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:]:
        print(first_read(Path(sys.argv[1])))
    else:
        main()
