"""Serves recluster's requests with one Python function. This file is built into the binary.

    worker.py FILE    with the file's `fit(X, k, seed, **params)`
    worker.py         with the scikit-learn class that each request names

It runs on the user's Python, so it keeps to what 3.9 has.
"""

from __future__ import annotations

import contextlib
import functools
import importlib
import importlib.util
import inspect
import json
import os
import random
import sys
import time
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, TextIO

try:
    import numpy as np
except ImportError:
    sys.exit(f"{sys.executable} has no numpy: install it, or name another interpreter with `python`")

Json = dict[str, Any]
# A fit with nothing left to import or look up, so that only the fit is timed.
Ready = Callable[[], Any]

NAMES_OF_K = ("n_clusters", "n_components")
MOST_WARNINGS = 3
WARM_UP_ROWS = 64
warmed_up: set[str] = set()


class Fault(Exception):
    """A mistake that needs no traceback to be understood."""


@functools.cache
def load_fit(path: Path) -> Callable[..., Any]:
    sys.path.insert(0, str(path.parent))
    # Under its own name, a process pool can find it again. That name may be a library's, though.
    name = "recluster_script" if path.stem in sys.modules else path.stem
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or spec.loader is None:
        raise Fault(f"{path.name} is not a Python file: its name must end in .py")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    fit: Callable[..., Any] | None = getattr(module, "fit", None)
    if not callable(fit):
        raise Fault(f"{path.name} has no function `fit`: write `def fit(X, k, seed, **params)`")
    return fit


def from_script(path: Path, rows: Any, k: int | None, seed: int, params: Json) -> Ready:
    fit = load_fit(path)
    try:
        inspect.signature(fit).bind(rows, k, seed, **params)
    except TypeError as cause:
        call = ", ".join(["X", "k", "seed", *(f"{name}=..." for name in params)])
        raise Fault(f"{path.name} cannot be called as fit({call}): {cause}") from None
    return lambda: fit(rows, k, seed, **params)


def load_class(name: str) -> Any:
    module, _, own = name.rpartition(".")
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        return getattr(importlib.import_module(module), own)
    except ModuleNotFoundError as cause:
        way_out = "install it, or name another interpreter with `python`"
        raise Fault(f"{sys.executable} has no module {cause.name}: {way_out}") from None
    except AttributeError:
        raise Fault(f"{module} has no class {own}") from None


def from_class(rows: Any, k: int | None, seed: int, params: Json) -> Ready:
    name = params.pop("class")
    estimator = load_class(name)
    takes = inspect.signature(estimator).parameters
    # Spectral clustering takes both, and there `n_components` is not k.
    name_of_k = next((key for key in NAMES_OF_K if key in takes), None)
    if name_of_k and name_of_k not in params:
        if k is None:
            raise Fault(f"{name} needs a number of clusters: give the dataset `k: 3` or `k: auto`")
        params[name_of_k] = k
    if "random_state" in takes:
        params.setdefault("random_state", seed)
    if name not in warmed_up:
        # A first fit imports more modules and starts thread pools.
        warmed_up.add(name)
        with contextlib.suppress(Exception), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            estimator(**params).fit_predict(rows[:WARM_UP_ROWS].copy())
    return functools.partial(fit_estimator, estimator(**params), rows)


def fit_estimator(model: Any, rows: Any) -> Json:
    labels = model.fit_predict(rows)
    centers: Any = getattr(model, "cluster_centers_", getattr(model, "means_", None))
    is_usable = np.ndim(centers) == 2 and np.shape(centers)[1] == rows.shape[1]
    return {"labels": labels, "centers": centers if is_usable else None}


def as_reply(result: Any) -> Json:
    """What `fit` returned: labels, a pair of labels and centres, or a dict with the reply's keys."""
    if isinstance(result, tuple) and len(result) == 2 and np.ndim(result[0]) > 0:
        result = {"labels": result[0], "centers": result[1]}
    reply: Json = dict(result) if isinstance(result, dict) else {"labels": result}
    labels = np.asarray(reply.get("labels"))
    if labels.ndim != 1:
        found = f"shape {labels.shape}" if labels.ndim else f"`{type(reply.get('labels')).__name__}`"
        raise Fault(f"fit must return one label a row, but returned {found}")
    if labels.dtype.kind not in "biuf" or not np.isfinite(labels).all():
        raise Fault("fit must return whole numbers as labels, with -1 for noise")
    reply["labels"] = labels.astype(int) if labels.dtype.kind == "b" else labels
    if reply.get("centers") is not None:
        reply["centers"] = np.asarray(reply["centers"], dtype=float)
        if reply["centers"].ndim != 2 or not np.isfinite(reply["centers"]).all():
            raise Fault("the centres must be finite, one row a cluster, and the mean of no rows is not")
    return {key: np.asarray(value).tolist() for key, value in reply.items()}


def answer(prepare: Callable[..., Ready], request: Json) -> Json:
    ready = prepare(np.load(request["data"]), request["k"], request["seed"], request["params"])
    # Code that forgets its seed then still repeats.
    random.seed(request["seed"])
    np.random.seed(request["seed"])
    with warnings.catch_warnings(record=True) as caught:
        start = time.perf_counter()
        result = ready()
        seconds = time.perf_counter() - start
    notes = list(dict.fromkeys(str(warning.message).rstrip(".") for warning in caught))[:MOST_WARNINGS]
    return {"seconds": seconds, "notes": notes, **as_reply(result)}


def describe(error: Exception) -> str:
    """The error, after the last line of the user's own code that led to it."""
    if isinstance(error, Fault):
        return str(error)
    folders = [Path(script).parent for script in sys.argv[1:]]
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).parent in folders]
    place = f"{Path(own[-1].filename).name}, line {own[-1].lineno}: " if own else ""
    return f"{place}{type(error).__name__}: {error}".rstrip(".")


def take_streams() -> tuple[TextIO, TextIO]:
    """Keeps standard input and output for the protocol, so that no `print` or `input` can disturb it."""
    requests, replies = os.fdopen(os.dup(0), encoding="utf-8"), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


def main() -> None:
    sys.dont_write_bytecode = True
    requests, replies = take_streams()
    prepare: Callable[..., Ready] = from_class
    if len(sys.argv) > 1:
        prepare = functools.partial(from_script, Path(sys.argv[1]))
    for line in requests:
        try:
            reply = json.dumps(answer(prepare, json.loads(line)))
        except Exception as error:
            reply = json.dumps({"error": describe(error)})
        print(reply, file=replies, flush=True)


if __name__ == "__main__":
    main()
