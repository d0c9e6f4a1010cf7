"""What a row of the benchmark declares."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray


class Inputs(Protocol):
    """The files that every contestant in a row reads."""

    def write(self, folder: Path, scale: float) -> None: ...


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
    seconds: float = 0.0

    def load(self, name: str) -> NDArray[Any]:
        array: NDArray[Any] = np.load(self.folder / f"{name}.npy")
        return array

    @contextmanager
    def timed(self) -> Iterator[None]:
        """Put the work inside this, and leave imports, loading and checking outside."""
        start = time.perf_counter()
        yield
        self.seconds += time.perf_counter() - start


# A peer does the work once and returns its answer. It imports its own library, so that no other is loaded.
Peer = Callable[[Trial], float]


@dataclass(frozen=True)
class Row:
    """One piece of work, done by recluster and by each peer."""

    name: str
    target: float
    """How many times faster than the fastest peer recluster should be."""
    inputs: Inputs | None
    experiment: Mapping[str, Any]
    """Our side. By default its dataset is points.npy, unshuffled. Its first metric is the answer."""
    peers: Mapping[str, Peer]
    clock: Literal["fit_seconds", "score_seconds", "process"] = "fit_seconds"
    """A column of timings.csv, or the whole process from start to exit."""
    tolerance: float = 1e-9
    """The relative difference up to which two answers are the same."""
    repeats: int = 3
    """Each side's time is its best of this many."""
    command: Command | None = None
    """Our side, in place of the experiment."""


@dataclass(frozen=True)
class Result:
    """How one contestant did."""

    seconds: float
    answer: float
    peak_bytes: int
    threads: int
