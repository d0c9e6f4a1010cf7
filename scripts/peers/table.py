"""Compares the contestants' results, and writes them as one Markdown table."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from measure import CORES
from row import Result, Row

HEADER = (
    "| Work | Fastest peer | Its ms | Our ms | Ratio | Target | Met | Its MB | Our MB | Answers differ by "
    "| Other peers, ms |\n|---|---|--:|--:|--:|--:|---|--:|--:|--:|---|"
)


@dataclass(frozen=True)
class Outcome:
    """A row's results. A contestant that failed has None."""

    row: Row
    ours: Result | None
    peers: Mapping[str, Result | None]

    def difference(self, result: Result) -> float:
        """The relative distance from our answer, or without one from the first peer's."""
        reference = next(filter(None, [self.ours, *self.peers.values()])).answer
        return abs(result.answer - reference) / (max(abs(reference), abs(result.answer)) or 1)

    def agrees(self, result: Result) -> bool:
        return self.difference(result) <= self.row.tolerance

    def rival(self) -> tuple[str, Result] | None:
        """The fastest peer that has the same answer."""
        agreeing = [(name, result) for name, result in self.peers.items() if result and self.agrees(result)]
        return min(agreeing, key=lambda peer: peer[1].seconds, default=None)

    def ratio(self) -> float | None:
        rival = self.rival()
        return rival[1].seconds / self.ours.seconds if rival and self.ours else None

    def is_met(self) -> bool:
        return (self.ratio() or 0) >= self.row.target


def markdown(outcomes: Sequence[Outcome], scale: float, cached: bool) -> str:
    notes = [f"{CORES} cores. Memory is the peak of the whole process, with its interpreter and its data."]
    if scale != 1:
        notes.append(f"The data has {scale:g} times the rows named.")
    if cached:
        notes.append("The peers' timings may come from an earlier run.")
    return "\n".join([HEADER, *map(line, outcomes), "", " ".join(notes)])


def line(outcome: Outcome) -> str:
    name, rival = outcome.rival() or ("none with the same answer", None)
    ratio = outcome.ratio()
    cells = [
        outcome.row.name,
        f"{name}, {rival.threads} thread{'s' * (rival.threads > 1)}" if rival else name,
        milliseconds(rival),
        milliseconds(outcome.ours),
        # Rounded down, so that a miss never reads as the target.
        f"{math.floor(ratio * 10) / 10}×" if ratio else "",
        f"{outcome.row.target:g}×",
        "yes" if outcome.is_met() else "no" if outcome.ours else "not run",
        megabytes(rival),
        megabytes(outcome.ours),
        f"{outcome.difference(rival):.0e}" if rival and outcome.ours else "",
        "; ".join(other(outcome, peer) for peer in outcome.peers if peer != name),
    ]
    return f"| {' | '.join(cells)} |"


def other(outcome: Outcome, name: str) -> str:
    result = outcome.peers[name]
    if result is None:
        return f"{name} failed"
    remark = "" if outcome.agrees(result) else f" (answer off by {outcome.difference(result):.0e})"
    return f"{name} {milliseconds(result)}{remark}"


def milliseconds(result: Result | None) -> str:
    if result is None:
        return ""
    return f"{result.seconds * 1000:{'.3g' if result.seconds < 0.1 else '.0f'}}"


def megabytes(result: Result | None) -> str:
    return f"{result.peak_bytes / 1e6:.0f}" if result else ""
