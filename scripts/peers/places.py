"""Where the benchmark finds and keeps its files."""

from pathlib import Path

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parents[1]
REQUIREMENTS = HERE.parent / "requirements-peers.txt"
WORK = PROJECT / "target" / "peers"
# Names a CSV file for the sweep to use in place of scikit-learn's handwritten digits.
TABLE_SETTING = "RECLUSTER_PEERS_TABLE"
