"""The outcomes as one Markdown table."""

import math
from collections.abc import Sequence

from measure import CORES
from outcome import Outcome
from row import NoResult, Result

# The limits of one core of the machine in docs/performance.md, in f64 operations and bytes a second.
OPERATIONS, BYTES = 144e9, 35e9

COLUMNS = (
    *("Work", "Fastest peer", "Its ms", "Our ms", "Ratio", "Target", "Library ms", "Ours ÷ floor", "Its MB"),
    *("Our MB", "Gain from threads", "Growth at 10×", "Answers differ by", "Other peers, ms"),
)


def markdown(outcomes: Sequence[Outcome], scale: float, cached: bool) -> str:
    notes = [f"{CORES} cores. A ratio in bold misses its target."]
    if scale != 1:
        notes.append(f"The data has {scale:g} times the rows named.")
    if cached:
        notes.append("The peers' timings may come from an earlier run.")
    header = [f"| {' | '.join(COLUMNS)} |", f"|---|---|{'--:|' * (len(COLUMNS) - 3)}---|"]
    return "\n".join([*header, *map(line, outcomes), "", " ".join(notes)])


def line(outcome: Outcome) -> str:
    name, rival = outcome.rival() or ("none with the same answer", None)
    ours, ratio, least = outcome.ours, times(outcome.ratio()), floor(outcome)
    cells = [
        outcome.row.name,
        name,
        milliseconds(rival.seconds) if rival else "",
        milliseconds(ours.seconds),
        f"**{ratio}**" if ratio and not outcome.is_met() else ratio,
        f"{outcome.row.target:g}×",
        described(outcome, outcome.library) if outcome.library else "",
        f"{float(f'{ours.seconds / least:.2g}'):g}" if least else "",
        f"{rival.peak_bytes / 1e6:.0f}" if rival else "",
        f"{ours.peak_bytes / 1e6:.0f}",
        times(outcome.one_thread.seconds / ours.seconds) if outcome.one_thread else "",
        times(ours.seconds / outcome.tenth.seconds) if outcome.tenth else "",
        f"{outcome.difference(rival):.0e}" if rival else "",
        "; ".join(f"{peer} {described(outcome, it)}" for peer, it in outcome.peers.items() if peer != name),
    ]
    return f"| {' | '.join(cells)} |"


def floor(outcome: Outcome) -> float | None:
    """The seconds that the textbook method would take at the machine's limits."""
    work = outcome.row.work
    if not work:
        return None
    return max(work.operations / OPERATIONS, work.bytes / BYTES) / CORES * outcome.ours.iterations


def described(outcome: Outcome, result: Result | NoResult) -> str:
    if isinstance(result, NoResult):
        return result.reason
    remark = "" if outcome.agrees(result) else f" (answer off by {outcome.difference(result):.0e})"
    return milliseconds(result.seconds) + remark


def milliseconds(seconds: float | None) -> str:
    return f"{seconds * 1000:{'.3g' if seconds < 0.1 else '.0f'}}" if seconds else ""


def times(ratio: float | None) -> str:
    """Rounded down, so that a miss never reads as the target."""
    return f"{math.floor(ratio * 10) / 10}×" if ratio else ""
