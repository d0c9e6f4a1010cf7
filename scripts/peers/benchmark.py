"""Runs the chosen rows, one contestant at a time."""

import hashlib
import inspect
import json
import math
import os
import subprocess
import sys
from argparse import Namespace
from dataclasses import asdict
from functools import partial
from pathlib import Path

import chart
import measure
import table
from measure import CORES
from outcome import Outcome
from places import HERE, PROJECT, WORK
from row import NoResult, Result, Row
from rows import SWEEP, TARGETS
from rust import PROGRAM_SETTING


def run(options: Namespace) -> int:
    known = SWEEP if options.sweep else TARGETS
    rows = [row for row in known if any(part in row.name for part in options.only or [""])]
    if not rows:
        print("error: no row has such a name; `--list` prints them", file=sys.stderr)
        return 2
    if options.list:
        print(*(row.name for row in rows), sep="\n")
        return 0
    programs = options.programs or build()
    os.environ[PROGRAM_SETTING] = str(programs[1].resolve())
    outcomes = [contest(row, programs[0].resolve(), options) for row in rows]
    name = "sweep" if options.sweep else "targets"
    text = table.markdown(outcomes, options.scale, options.cache)
    (WORK / f"{name}.md").write_text(text + "\n", encoding="utf-8")
    chart.draw(outcomes, WORK / f"{name}.png")
    print(text)
    return 0 if all(outcome.is_met() for outcome in outcomes) else 1


def build() -> list[Path]:
    """recluster, and the program that runs the Rust libraries."""
    targets = ["--bin", "recluster", "--bench", "contestant"]
    command = ["cargo", "build", "--release", *targets, "--message-format=json-render-diagnostics"]
    built = subprocess.run(command, cwd=PROJECT, check=True, stdout=subprocess.PIPE, text=True)
    messages = [json.loads(line) for line in built.stdout.splitlines()]
    programs = {it["target"]["name"]: Path(it["executable"]) for it in messages if it.get("executable")}
    return [programs["recluster"], programs["contestant"]]


def contest(row: Row, binary: Path, options: Namespace) -> Outcome:
    # Rows share a folder, since together their data would take many gigabytes.
    folder = WORK / "row"
    folder.mkdir(parents=True, exist_ok=True)

    def write(scale: float) -> None:
        if row.inputs:
            row.inputs.write(folder, scale)
        if row.command:
            row.command.write(binary, folder, scale)

    def library(threads: int) -> Result:
        return measure.peer(row, "our library", folder, threads, math.inf)

    ours = library if row.clock == "library" else partial(measure.ours, row, binary, folder)
    tenth = None
    if options.scaling and (row.command or row.inputs and row.inputs.rows >= 20 * row.inputs.k + 2000):
        write(options.scale / 10)
        tenth = ours(CORES)
    write(options.scale)
    outcome = Outcome(row, ours(CORES), tenth=tenth)
    outcome.library = library(CORES) if row.library else None
    outcome.one_thread = ours(1) if options.scaling else None
    for name in row.peers:
        outcome.peers[name] = saved_peer(outcome, name, folder, options)
    print(table.line(outcome), file=sys.stderr)
    return outcome


def peer(outcome: Outcome, name: str, folder: Path) -> Result | NoResult:
    """Its better result of all threads and one. Slow peers would take hours, so they are stopped."""
    results, rival = [], outcome.rival()
    # The allowance covers a first call's start-up.
    patience = 2 * rival[1].seconds + 0.5 if rival else math.inf
    for threads in sorted({1, CORES}, reverse=True):
        try:
            results.append(measure.peer(outcome.row, name, folder, threads, patience))
            patience = min(patience, results[-1].seconds + 0.5)
        except measure.Stopped:
            continue
        except measure.Failed as failure:
            print(f"{outcome.row.name}: {name} failed: {failure}", file=sys.stderr)
            return NoResult("failed")
    return measure.fastest(results) if results else NoResult(f"over {patience * 1000:.0f}")


def saved_peer(outcome: Outcome, name: str, folder: Path, options: Namespace) -> Result | NoResult:
    """Every timing is saved, but only --cache reads one, and only while the peer's code is the same."""
    work = outcome.row.peers[name]
    code = inspect.getsource(work.func if isinstance(work, partial) else work)
    versions = [path.read_bytes() for path in sorted(HERE.parent.glob("requirements*.txt"))]
    key = repr([outcome.row.name, name, options.scale, options.table, code, versions])
    saved = WORK / "timings" / f"{hashlib.sha256(key.encode()).hexdigest()[:16]}.json"
    if options.cache and saved.exists():
        fields = json.loads(saved.read_text())
        return NoResult(**fields) if "reason" in fields else Result(**fields)
    result = peer(outcome, name, folder)
    saved.parent.mkdir(exist_ok=True)
    saved.write_text(json.dumps(asdict(result)))
    return result
