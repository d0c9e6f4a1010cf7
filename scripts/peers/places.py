"""Where the benchmark finds and keeps its files."""

from pathlib import Path

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parents[1]
REQUIREMENTS = HERE.parent / "requirements-peers.txt"
WORK = PROJECT / "target" / "peers"
