"""Times recluster beside its peers, on the same data, and writes a table and a chart.

Exit status: 0 if every row has the same answer and meets its target, and 1 if not.
"""

import argparse
import os
import subprocess
import sys
import venv
from pathlib import Path

from places import HERE, REQUIREMENTS, TABLE_SETTING, WORK


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 scripts/peers", description=__doc__)
    add = parser.add_argument
    add("only", nargs="*", metavar="ROW", help="run only the rows whose names contain one of these")
    add("--python", type=Path, help="an interpreter that has the peers; by default they are installed")
    add(
        "--programs",
        type=Path,
        nargs=2,
        help="recluster and benches/contestant.rs; by default they are built",
    )
    add("--sweep", action="store_true", help="run the wide sweep, in place of the rows with targets")
    add("--table", type=Path, help="a CSV file of your own, for the sweep's rows named `real table`")
    add(
        "--scaling", action="store_true", help="also time recluster on one thread, and on a tenth of the rows"
    )
    add("--cache", action="store_true", help="reuse earlier timings of the peers, while tuning")
    add("--scale", type=float, default=1.0, help="multiply the number of rows, for a quick trial")
    add("--list", action="store_true", help="print the names of the rows, and stop")
    add("--inside", action="store_true", help=argparse.SUPPRESS)
    return parser.parse_args()


def install_peers() -> Path:
    """Makes a virtual environment with the pinned peers, and returns its interpreter."""
    python = WORK / "venv" / "bin" / "python"
    if not python.exists():
        venv.create(WORK / "venv", with_pip=True)
    subprocess.run([python, "-m", "pip", "install", "-qr", REQUIREMENTS], check=True, stdout=sys.stderr)
    return python


def main() -> int:
    chosen = options()
    os.environ[TABLE_SETTING] = str(chosen.table.resolve()) if chosen.table else ""
    if not chosen.inside:
        python = chosen.python or install_peers()
        os.execvp(python, [python, HERE, *sys.argv[1:], "--inside"])
    # Only the peers' interpreter is sure to have numpy.
    import benchmark

    return benchmark.run(chosen)


if __name__ == "__main__":
    sys.exit(main())
