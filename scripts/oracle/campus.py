"""The campus study's three feature tables, worked out in pandas, and compared with recluster's.

    recluster generate campus --out data
    recluster study campus --transactions data/transactions.csv --students data/students.csv --out results
    python scripts/oracle/campus.py data/transactions.csv data/students.csv results/features

The files must have the contest's English column names. The exit status is 1 if any value differs.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
import pandas as pd

MEAL_GAP = pd.Timedelta(seconds=600)
MEAL_HOURS = {"breakfast": (6, 9), "lunch": (11, 13), "dinner": (17, 20)}
TOLERANCE = 1e-12


def distinct_records(path: Path, encoding: str) -> pd.DataFrame:
    records = pd.read_csv(path, encoding=encoding, dtype={"CardNo": str}, parse_dates=["Date"])
    records = records.dropna(subset=["CardNo", "Date"])
    return records.drop_duplicates(["CardNo", "Date", "Money", "Surplus", "CardCount"])


def purchases_of(records: pd.DataFrame, cards: pd.Series) -> pd.DataFrame:
    is_kept = (records.Type == "消费") & (records.Date.dt.hour >= 6) & records.CardNo.isin(cards)
    return records[is_kept].dropna(subset=["Money", "Surplus"]).sort_values(["CardNo", "Date", "CardCount"])


def starts_visit(purchases: pd.DataFrame) -> pd.Series:
    return ~(purchases.groupby("CardNo").Date.diff() < MEAL_GAP)


def months_covered(times: pd.Series) -> float:
    counts = times.dt.normalize().value_counts().sort_values()
    usual = counts[2 * counts.cumsum() >= counts.sum()].iloc[0]
    months = 0.0
    for month, days in counts.groupby(counts.index.to_period("M")):
        covered = days if 2 * len(days) > month.days_in_month else days[10 * days >= usual]
        if len(covered):
            months += ((covered.index.max() - covered.index.min()).days + 1) / month.days_in_month
    whole = max(round(months), 1)
    return whole if abs(months - whole) <= 0.15 else months


def meal_table(swipes: pd.DataFrame, months: float) -> pd.DataFrame:
    meals = swipes.groupby(starts_visit(swipes).cumsum()).agg(
        {"CardNo": "first", "Date": "first", "Money": "sum"}
    )
    served = {
        name: meals[meals.Date.dt.hour.between(start, end, inclusive="left")]
        for name, (start, end) in MEAL_HOURS.items()
    }
    prices = {name: some.groupby("CardNo").Money.mean() for name, some in served.items()}
    return pd.DataFrame({**prices, "meals": pd.concat(served).groupby("CardNo").size() / months})


def tables(options: argparse.Namespace) -> dict[str, pd.DataFrame]:
    records = distinct_records(options.transactions, options.encoding)
    purchases = purchases_of(
        records, pd.read_csv(options.students, encoding=options.encoding, dtype=str).CardNo
    )
    months = months_covered(purchases.Date)
    in_canteen = purchases.Dept.str.contains("食堂|canteen", case=False, na=False)

    def monthly(values: pd.Series) -> pd.Series:
        return values.groupby(records.CardNo).sum() / months

    counted = starts_visit(purchases) if options.frequency == "visits" else purchases.Money.notna()
    last_balance = purchases.sort_values(["CardCount", "Date"]).groupby("CardNo").Surplus.last()
    dfm = {
        "deposit": purchases.groupby("CardNo").Surplus.mean(),
        "frequency": monthly(counted),
        "monetary": monthly(purchases.Money),
    }
    living = {
        "canteen": monthly(purchases.Money[in_canteen]),
        "other": monthly(purchases.Money[~in_canteen]),
        "surplus": monthly(records.FundMoney) if options.surplus == "deposited" else last_balance,
    }
    made = {"dfm": dfm, "living": living, "meals": meal_table(purchases[in_canteen], months)}
    return {name: pd.DataFrame(table).reindex(last_balance.index).fillna(0) for name, table in made.items()}


def agrees(path: Path, expected: pd.DataFrame) -> bool:
    found = pd.read_csv(path, dtype={"id": str}, index_col="id")
    if list(found.columns) != list(expected.columns) or sorted(found.index) != sorted(expected.index):
        print(f"{path}: other columns or students than expected")
        return False
    wrong = ~np.isclose(found.loc[expected.index], expected, rtol=TOLERANCE, atol=TOLERANCE)
    print(f"{path}: {len(found)} students, {wrong.sum()} of {wrong.size} values differ")
    return not wrong.any()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("transactions", type=Path)
    parser.add_argument("students", type=Path)
    parser.add_argument("features", type=Path, help="the folder with recluster's three tables")
    parser.add_argument("--encoding", default="gbk")
    parser.add_argument("--frequency", choices=["purchases", "visits"], default="purchases")
    parser.add_argument("--surplus", choices=["last-balance", "deposited"], default="last-balance")
    options = parser.parse_args()
    verdicts = [agrees(options.features / f"{name}.csv", table) for name, table in tables(options).items()]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
