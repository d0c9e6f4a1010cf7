"""How the contestants of a row compare."""

from dataclasses import dataclass, field

from row import NoResult, Result, Row


@dataclass
class Outcome:
    """A row's results."""

    row: Row
    ours: Result
    library: Result | None = None
    one_thread: Result | None = None
    tenth: Result | None = None
    """Ours, on a tenth of the rows."""
    peers: dict[str, Result | NoResult] = field(default_factory=dict)

    def difference(self, result: Result) -> float:
        """The relative distance from our answer."""
        return abs(result.answer - self.ours.answer) / (max(abs(self.ours.answer), abs(result.answer)) or 1)

    def agrees(self, result: Result) -> bool:
        return self.difference(result) <= self.row.tolerance

    def rival(self) -> tuple[str, Result] | None:
        """The fastest peer that has the same answer."""
        agreeing = [
            (name, it) for name, it in self.peers.items() if isinstance(it, Result) and self.agrees(it)
        ]
        return min(agreeing, key=lambda peer: peer[1].seconds, default=None)

    def ratio(self) -> float | None:
        rival = self.rival()
        return rival[1].seconds / self.ours.seconds if rival else None

    def is_met(self) -> bool:
        return (self.ratio() or 0) >= self.row.target
