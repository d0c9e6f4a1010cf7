"""Runs the chosen rows, one contestant at a time."""

import hashlib
import inspect
import json
import subprocess
import sys
from argparse import Namespace
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path

import measure
from families import ROWS
from places import HERE, PROJECT, WORK
from row import Result, Row
from table import Outcome, markdown


def run(options: Namespace) -> int:
    rows = [row for name, row in ROWS.items() if any(part in name for part in options.only or [""])]
    if not rows:
        print("error: no row has such a name; the rows are", *ROWS, sep="\n  ", file=sys.stderr)
        return 2
    if options.list:
        print(*(row.name for row in rows), sep="\n")
        return 0
    binary = None if options.peers_only else (options.binary or build()).resolve()
    outcomes = [contest(row, binary, options) for row in rows]
    print(markdown(outcomes, options.scale, options.cache))
    passed = all(any(it.peers.values()) if options.peers_only else it.is_met() for it in outcomes)
    return 0 if passed else 1


def build() -> Path:
    command = [
        "cargo",
        "build",
        "--release",
        "--bin",
        "recluster",
        "--message-format=json-render-diagnostics",
    ]
    built = subprocess.run(command, cwd=PROJECT, check=True, stdout=subprocess.PIPE, text=True)
    return Path(
        next(filter(None, (json.loads(line).get("executable") for line in built.stdout.splitlines())))
    )


def contest(row: Row, binary: Path | None, options: Namespace) -> Outcome:
    folder = WORK / "rows" / row.name.replace(" ", "-")
    folder.mkdir(parents=True, exist_ok=True)
    if row.inputs:
        row.inputs.write(folder, options.scale)
    if row.command:
        row.command.write(binary or options.binary or build(), folder, options.scale)
    ours = attempt(f"{row.name}: recluster", partial(measure.ours, row, binary, folder)) if binary else None
    peers = {
        name: attempt(f"{row.name}: {name}", partial(peer, row, name, folder, options)) for name in row.peers
    }
    return Outcome(row, ours, peers)


def attempt(title: str, work: Callable[[], Result]) -> Result | None:
    try:
        result = work()
    except measure.Failed as failure:
        print(f"{title} failed: {failure}", file=sys.stderr)
        return None
    print(f"{title}: {result.seconds * 1000:.3f} ms", file=sys.stderr)
    return result


def peer(row: Row, name: str, folder: Path, options: Namespace) -> Result:
    """Every timing is saved, but only --cache reads one, and only while the code behind it is the same."""
    work = row.peers[name]
    family = Path(inspect.getfile(work.func if isinstance(work, partial) else work))
    sources = [family, *sorted(HERE.glob("*.py")), *sorted(HERE.parent.glob("requirements*.txt"))]
    key = repr([row.name, name, options.scale, sys.executable, [path.read_bytes() for path in sources]])
    saved = folder / f"{hashlib.sha256(key.encode()).hexdigest()[:16]}.json"
    if options.cache and saved.exists():
        return Result(**json.loads(saved.read_text()))
    result = measure.peer(row, name, folder)
    saved.write_text(json.dumps(asdict(result)))
    return result
