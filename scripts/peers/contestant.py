"""Runs one peer of one row in this process, and writes its best time and mean answer to answer.json."""

import json
import sys
from pathlib import Path

from row import Trial
from rows import ROWS

# Once the runs have taken this long, the best is steady enough.
ENOUGH_SECONDS = 3


def main(name: str, peer: str, folder: str, threads: str, repeats: str, patience: str) -> None:
    row = ROWS[name]
    work = row.peers.get(peer, row.library)
    assert work
    seconds, answers = [], []
    for seed in range(int(repeats)):
        trial = Trial(Path(folder), int(threads), seed, float(patience))
        answers.append(float(work(trial)))
        seconds.append(trial.seconds)
        if sum(seconds) > ENOUGH_SECONDS:
            break
    Path(folder, "answer.json").write_text(json.dumps([min(seconds), sum(answers) / len(answers)]))


if __name__ == "__main__":
    main(*sys.argv[1:])
