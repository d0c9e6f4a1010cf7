"""The outcomes as one chart: each row's ratio to its fastest peer, beside its target."""

from collections.abc import Sequence
from pathlib import Path

from outcome import Outcome
from table import times

MET, MISSED = "#0072b2", "#d55e00"


def draw(outcomes: Sequence[Outcome], path: Path) -> None:
    # Listing the rows needs no matplotlib.
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 1.2 + 0.22 * len(outcomes)), layout="constrained")
    axes = figure.subplots()
    ratios = [outcome.ratio() or 1 for outcome in outcomes]
    places = range(len(outcomes))
    colors = [MET if outcome.is_met() else MISSED for outcome in outcomes]
    axes.barh(places, [ratio - 1 for ratio in ratios], left=1, height=0.6, color=colors)
    axes.plot([outcome.row.target for outcome in outcomes], places, "k|", markersize=11, label="Target")
    for place, ratio, outcome in zip(places, ratios, outcomes, strict=True):
        label = times(outcome.ratio()) or "no peer agrees"
        axes.text(1.06 * max(ratio, outcome.row.target), place, label, va="center", fontsize=8)
    axes.set_xscale("log")
    ticks = [0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000]
    axes.set_xticks(ticks, [f"{tick:g}×" for tick in ticks])
    axes.set_yticks(places, [outcome.row.name for outcome in outcomes], fontsize=8)
    axes.set(xlim=(min(1, *ratios), 1.6 * max(2, *ratios)), ylim=(len(outcomes) - 0.4, -0.6))
    axes.set_xlabel("Times as fast as the fastest peer (log scale)")
    axes.minorticks_off()
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper right", frameon=False)
    figure.savefig(path, dpi=110)
