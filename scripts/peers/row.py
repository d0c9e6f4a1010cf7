"""What a row of the benchmark declares."""

import math
import signal
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray
from points import Points


class Command(Protocol):
    """Our side of a row that is no experiment. It is timed as a whole process."""

    def write(self, binary: Path, folder: Path, scale: float) -> None:
        """Has recluster generate the files that every contestant reads."""

    def arguments(self, folder: Path) -> list[str]: ...

    def answer(self, out: Path) -> float: ...


@dataclass
class Trial:
    """One run of a peer."""

    folder: Path
    threads: int
    seed: int
    patience: float = math.inf
    """The seconds after which it has clearly lost, and its process is ended."""
    seconds: float = 0.0

    def load(self, name: str) -> NDArray[Any]:
        array: NDArray[Any] = np.load(self.folder / f"{name}.npy")
        return array

    @contextmanager
    def timed(self) -> Iterator[None]:
        """Put the work inside this, and leave imports, loading and checking outside."""
        signal.setitimer(signal.ITIMER_REAL, self.patience if math.isfinite(self.patience) else 0)
        start = time.perf_counter()
        yield
        self.seconds += time.perf_counter() - start
        signal.setitimer(signal.ITIMER_REAL, 0)


# A peer does the work once and returns its answer. It imports its own library, so that no other is loaded.
Peer = Callable[[Trial], float]
Experiment = Mapping[str, Any]


@dataclass(frozen=True)
class Work:
    """What the textbook method must do: its multiplications and additions, and the bytes it reads."""

    operations: float
    bytes: float
    iterated: bool = False
    """Whether these are for one of the iterations that runs.csv counts."""


@dataclass(frozen=True)
class Row:
    """One piece of work, done by recluster and by each peer."""

    name: str
    inputs: Points | None
    experiment: Experiment | Callable[[Path], Experiment]
    """Our side. By default its dataset is points.npy, unshuffled. Its first metric is the answer."""
    peers: Mapping[str, Peer]
    """With the likely winner first, since the others are stopped once they have lost to it."""
    target: float = 2
    """How many times faster than the fastest peer recluster should be."""
    clock: Literal["fit_seconds", "score_seconds", "process", "our process", "library"] = "fit_seconds"
    """A column of timings.csv; both whole processes; ours against the peer's work alone; or `library`."""
    tolerance: float = 1e-9
    """The relative difference up to which two answers are the same."""
    repeats: int = 3
    """Each side's time is its best of this many."""
    command: Command | None = None
    """Our side, in place of the experiment."""
    library: Peer | None = None
    """Our side again, through the Rust library."""
    work: Work | None = None
    environment: Mapping[str, str] = field(default_factory=dict)
    """Settings for every contestant."""


@dataclass(frozen=True)
class Result:
    """How one contestant did."""

    seconds: float
    answer: float
    peak_bytes: int
    threads: int
    iterations: float = 1


@dataclass(frozen=True)
class NoResult:
    """A contestant that failed, or was stopped."""

    reason: str
