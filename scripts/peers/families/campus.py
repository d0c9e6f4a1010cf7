"""Generated card records to the campus study's three feature files, from process start to exit.

The answer is the sum of every value in them. polars must decode GBK in Python, so UTF-8 is its best case.
"""

import csv
import math
import subprocess
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from row import Row, Trial, Work

FILES = ("transactions", "students")
BYTES_A_STUDENT = 9900
MEAL_HOURS = {"breakfast": (6, 9), "lunch": (11, 13), "dinner": (17, 20)}
TABLES = {
    "dfm": ["deposit", "frequency", "monetary"],
    "living": ["canteen", "other", "surplus"],
    "meals": [*MEAL_HOURS, "meals"],
}


@dataclass(frozen=True)
class Study:
    students: int
    encoding: str

    def write(self, binary: Path, folder: Path, scale: float) -> None:
        with TemporaryDirectory() as scratch:
            size, made = f"students={round(self.students * scale)}", Path(scratch, "made")
            generate = [str(binary), "generate", "campus", "--out", str(made), "--set", size]
            subprocess.run(generate, check=True, capture_output=True)
            for name in FILES:
                text = (made / f"{name}.csv").read_text("gbk")
                (folder / f"{name}.csv").write_text(text, self.encoding)

    def arguments(self, folder: Path) -> list[str]:
        return ["study", "campus", "--features-only", *(f"--{name}={folder / name}.csv" for name in FILES)]

    def answer(self, out: Path) -> float:
        files = ((out / "features" / f"{name}.csv").read_text().splitlines()[1:] for name in TABLES)
        return math.fsum(float(cell) for lines in files for row in csv.reader(lines) for cell in row[1:])


def polars(encoding: str, trial: Trial) -> float:
    import polars as pl

    def scan(name: str) -> pl.LazyFrame:
        path = trial.folder / f"{name}.csv"
        source = path if encoding == "utf-8" else path.read_bytes().decode(encoding).encode()
        return pl.scan_csv(source, schema_overrides={"Money": pl.Float64, "Surplus": pl.Float64})

    card, date, money, in_canteen = pl.col("CardNo"), pl.col("Date"), pl.col("Money"), pl.col("in_canteen")
    purchases = (
        scan("transactions")
        .select("CardNo", "Date", "Money", "Surplus", "CardCount", "Type", "Dept")
        .join(scan("students").select(card), on="CardNo", how="semi")
        .with_columns(date.str.to_datetime("%Y/%m/%d %H:%M"))
        .filter(pl.col("Type") == "消费", date.dt.hour() >= 6)
        .select(pl.exclude("Type", "Dept"), in_canteen=pl.col("Dept").str.contains("食堂", literal=True))
        .unique(["CardNo", "Date", "Money", "Surplus", "CardCount"])
        .collect()
    )
    months = purchases["Date"].dt.truncate("1mo").n_unique()
    totals = (
        purchases.lazy()
        .group_by(card)
        .agg(
            deposit=pl.col("Surplus").mean(),
            frequency=pl.len() / months,
            monetary=money.sum() / months,
            canteen=(money * in_canteen).sum() / months,
            other=(money * ~in_canteen).sum() / months,
            surplus=pl.col("Surplus").get(pl.col("CardCount").arg_max()),
        )
    )
    starts_meal = ((card != card.shift()) | (date.diff() >= pl.duration(seconds=600))).fill_null(True)
    served = {name: date.dt.hour().is_between(*hours, closed="left") for name, hours in MEAL_HOURS.items()}
    meals = (
        purchases.lazy()
        .filter(in_canteen)
        .sort(card, date)
        .group_by(starts_meal.cum_sum().alias("meal"))
        .agg(card.first(), date.first(), money.sum())
        .group_by(card)
        .agg(
            **{name: money.filter(is_served).mean() for name, is_served in served.items()},
            meals=pl.any_horizontal(served.values()).sum() / months,
        )
    )
    features = totals.join(meals, on="CardNo", how="left").fill_null(0).sort(card).collect()
    for name, columns in TABLES.items():
        features.select(card.alias("id"), *columns).write_csv(trial.folder / f"{name}.csv")
    return float(features.drop("CardNo").sum_horizontal().sum())


def row(size: str, students: int, encoding: str) -> Row:
    return Row(
        f"card records to features {size}, {encoding.upper()}, whole process",
        None,
        {},
        {"polars": partial(polars, encoding)},
        clock="process",
        command=Study(students, encoding),
        work=Work(0, students * BYTES_A_STUDENT),
    )
