"""Runs one peer of one row in this process, and writes its best time and mean answer to answer.json."""

import json
import sys
from pathlib import Path

from families import ROWS
from row import Trial

# A run this long is steady enough, and too slow to repeat.
LONG_SECONDS = 10


def main(name: str, peer: str, folder: str, threads: str, repeats: str) -> None:
    work = ROWS[name].peers[peer]
    seconds, answers = [], []
    for seed in range(int(repeats)):
        trial = Trial(Path(folder), int(threads), seed)
        answers.append(float(work(trial)))
        seconds.append(trial.seconds)
        if trial.seconds > LONG_SECONDS:
            break
    Path(folder, "answer.json").write_text(json.dumps([min(seconds), sum(answers) / len(answers)]))


if __name__ == "__main__":
    main(*sys.argv[1:])
