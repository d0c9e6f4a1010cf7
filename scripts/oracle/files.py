"""Has pandas, NumPy, scipy, R, Octave and others each save one made-up table, in tests/fixtures/files.

The files in `classes/` hold its measurements and classes, those in `bare/` its measurements alone. Those
in `refused/` cannot be read as they are. It needs scripts/requirements-files.txt, Rscript and octave.
"""

import decimal
import json
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import h5py
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import scipy.io
import scipy.sparse
import xlsxwriter
import xlwt
from fixture import FIXTURES
from sklearn.datasets import dump_svmlight_file

ROWS = 24
# Quarters are exact in every type of float, and in two decimals.
X = np.random.default_rng(1).integers(-20, 60, (ROWS, 3)) / 4
X[::5, 1] = 0
Y = np.arange(ROWS) % 3
WORDS = np.array(["EU", "LA", "OC"])[Y]
BARE = pd.DataFrame(X, columns=["x", "y", "z"])
TABLE = BARE.assign(**{"class": WORDS})
NAMED = TABLE.set_axis([f"s{row}" for row in range(ROWS)])

R = r"""
d <- read.csv("table.csv")
write.csv(d, "classes/r.csv")
write.csv(read.csv("classes/r.csv"), "classes/r-twice.csv")
write.csv2(d, "classes/r-semicolons.csv")
write.table(d, "classes/r-table.txt")
write.table(d, "classes/r-table-commas.csv", sep = ",")
write.table(cbind(d, note = '5" disk'), "classes/r-escapes.txt")
foreign::write.arff(transform(d, class = factor(class)), "classes/r.arff")
m <- as.matrix(d[1:3])
colnames(m) <- 1:3
write.csv(m, "bare/r-numbered.csv")
write.csv(m, "bare/r-numbered-alone.csv", row.names = FALSE)
save(d, file = "refused/r.RData")
saveRDS(d, "refused/r.rds")
foreign::write.dta(d, "refused/r.dta")
"""
OCTAVE = """
X = dlmread("table.csv", ",", 1, 0)(:, 1:3); gnd = mod(0:23, 3)' + 1; s.fea = single(X); s.gnd = int8(gnd);
save_header_format_string("");
save("-v7", "classes/octave.mat", "X", "gnd");
save("-v6", "classes/octave-struct.mat", "s");
save("-text", "bare/octave.txt", "X");
save("-ascii", "bare/octave-ascii.txt", "X");
save("-text", "refused/octave-two.txt", "X", "gnd");
"""


def text() -> None:
    TABLE.to_csv("table.csv", index=False)
    pd.concat([TABLE[:12], TABLE[12:].reset_index(drop=True)]).to_csv("classes/pandas-concat.csv")
    TABLE.set_axis(np.arange(ROWS) * 7 % 11).to_csv("classes/pandas-thrice.csv")
    for _ in range(2):
        pd.read_csv("classes/pandas-thrice.csv").to_csv("classes/pandas-thrice.csv")
    TABLE.set_axis(pd.MultiIndex.from_product([range(4), range(6)])).to_csv("classes/pandas-levels.csv")
    TABLE.to_csv("classes/pandas.zip", compression={"method": "zip", "archive_name": "table.csv"})
    TABLE.to_json("classes/pandas.json", orient="records")
    TABLE.to_json("classes/pandas.jsonl", orient="records", lines=True)
    TABLE.to_json("classes/pandas-table.json", orient="table")
    TABLE.to_json("refused/pandas-columns.json")
    BARE.to_json("bare/pandas-values.json", orient="values")
    nested = [
        {"at": list(row), "about": {"n": None}, "class": word} for row, word in zip(X, WORDS, strict=True)
    ]
    Path("classes/nested.json").write_text(json.dumps(nested))
    NAMED.to_html("classes/pandas.html")
    NAMED.rename_axis("sample").to_html("classes/pandas-named-index.html")
    pd.concat([BARE, BARE.describe()]).to_csv("bare/pandas-describe.csv")
    BARE.set_axis([900, 902, 904], axis=1).to_csv("bare/pandas-wavelengths.csv")
    pd.concat([BARE, BARE.agg(["sum", "mean"])]).to_csv("bare/pandas-totals.csv")
    np.savetxt("bare/numpy.txt", X, "%.2f", header="made by a script\nx y z", footer="the end")
    dump_svmlight_file(X, Y, "classes/sklearn.svm", comment="from 0")
    dump_svmlight_file(X, Y, "classes/sklearn-from-1.svm", zero_based=False)


def arrays() -> None:
    np.savez("classes/numpy.npz", X, Y)
    np.savez_compressed("classes/numpy-named.npz", data=X.T.astype("f4"), target=WORDS, mean=X.mean(axis=0))
    np.savez("refused/numpy-two.npz", train=X, test=X[:5])
    scipy.io.savemat("classes/scipy.mat", {"X": X, "Y": Y})
    scipy.io.savemat(
        "classes/scipy-words.mat", {"X": X.T, "labels": WORDS.astype(object)}, do_compression=True
    )
    scipy.io.savemat("classes/scipy-sparse.mat", {"fea": scipy.sparse.csc_array(X), "gnd": WORDS})
    views = np.empty(2, object)
    views[:] = [X[:, :2].T, scipy.sparse.csc_array(X[:, 2:].T)]
    scipy.io.savemat("classes/scipy-views.mat", {"data": views, "truelabel": Y}, do_compression=True)
    scipy.io.savemat("bare/scipy.mat", {"points": X, "about": "made up"})
    scipy.io.savemat("classes/scipy-one-hot.mat", {"X": X.T, "Y": np.eye(3)[Y].T})
    scipy.io.savemat("classes/scipy-vectors.mat", {"a": X[:, 0], "b": X[:, 1], "c": X[:, 2], "label": Y})
    np.savez("classes/numpy-bytes.npz", X_train=X, y_train=WORDS.astype("S"), y_test=Y[::-1])
    scipy.io.savemat("classes/scipy-numbered.mat", {"X1": X, "y1": Y, "y2": Y // 2})
    scipy.io.savemat("bare/scipy-regression.mat", {"X": X.T, "y": X[:, 0] / 3})
    scipy.io.savemat("refused/scipy-sets.mat", {"train": {"X": X, "y": Y}, "test": {"X": -X, "y": Y // 2}})
    scipy.io.savemat("refused/scipy-either-way.mat", {"X": X.T, "L": Y})
    scipy.io.savemat("refused/scipy-cells.mat", {"X": X.astype(object)})
    scipy.io.savemat("refused/scipy-cube.mat", {"X": X.reshape(4, 6, 3), "Y": np.eye(3)[Y], "centers": X[:3]})
    scipy.io.mmwrite("refused/scipy.mtx", scipy.sparse.coo_array(X))
    scipy.sparse.save_npz("refused/scipy-sparse.npz", scipy.sparse.csr_array(X))
    with h5py.File("refused/h5py.h5", "w") as file:
        file["X"] = X


def parquet() -> None:
    dated = TABLE.assign(when=pd.date_range("2024-01-01", periods=ROWS), flag=Y > 0)
    dated["month"] = pd.period_range("2024-01", periods=ROWS, freq="M")
    dated.set_axis(np.arange(ROWS) * 7 % 11).to_parquet("classes/pandas.parquet")
    TABLE.assign(ward=pd.Categorical(Y * 5)).to_parquet("classes/pandas-gzip.parquet", compression="gzip")
    pl.from_pandas(TABLE).with_row_index("id").write_parquet("classes/polars.parquet", row_group_size=10)
    typed = {
        "card": pa.array(2**62 + np.arange(ROWS)),
        "x": pa.array([decimal.Decimal(value) for value in X[:, 0]], pa.decimal128(20, 2)),
        "rest": pa.array(list(X[:, 1:].astype("f2"))),
        "tags": pa.array([[1] * count for count in Y]),
        "flags": pa.array([[7] * (count % 2) for count in Y]),
        "counts": pa.array([[(7, 1.5), (count, 2.5)] for count in Y], pa.map_(pa.int64(), pa.float64())),
        "class": np.array(["EU", "NA", "OC"])[Y],
    }
    pq.write_table(pa.table(typed), "classes/pyarrow-types.parquet", compression="lz4", store_schema=False)
    pq.write_table(pa.table({"embedding": [*map(list, X), None, []]}), "bare/pyarrow-gaps.parquet")
    vectors = [{"type": 1, "size": None, "indices": None, "values": list(row)} for row in X]
    fields = {
        "type": pa.int8(),
        "size": pa.int32(),
        "indices": pa.list_(pa.int32()),
        "values": pa.list_(pa.float64()),
    }
    pq.write_table(
        pa.table({"features": pa.array(vectors, pa.struct(fields))}), "bare/pyarrow-as-spark.parquet"
    )
    plain = {"compression": "none", "use_dictionary": False}
    encodings = {"x": "BYTE_STREAM_SPLIT", "class": "DELTA_BYTE_ARRAY"}
    TABLE.to_parquet("classes/pandas-v2.parquet", data_page_version="2.0", column_encoding=encodings, **plain)
    changed = BARE.to_parquet(write_page_checksum=True, **plain).replace(X[:2, 0].tobytes(), bytes(16))
    Path("refused/pandas-changed.parquet").write_bytes(changed)
    TABLE.to_feather("refused/pandas.feather")
    BARE.to_stata("refused/pandas.dta", version=118, write_index=False)
    pyreadstat.write_sav(TABLE, "refused/readstat.sav")


def workbooks() -> None:
    rows = [list(TABLE), *TABLE.to_numpy().tolist()]
    TABLE.to_excel("classes/pandas.xlsx", engine="openpyxl")
    for name, formula in [("classes/openpyxl-total.xlsx", "A26"), ("refused/openpyxl-formula.xlsx", "C3")]:
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.active[formula] = "=AVERAGE(A2:A25)" if formula == "A26" else "=A3*B3"
        book.save(name)
    with xlsxwriter.Workbook("refused/xlsxwriter-formula.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, [*row, f"=A{number + 1}*2" if number else "twice"])
    with xlsxwriter.Workbook("classes/xlsxwriter-results.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        # A gap that is filled from its own column, a moving average, and then two rows of statistics.
        sheet.write_formula("A24", "=MEDIAN(A2:A23)", value=X[22, 0])
        for column, letter in enumerate("ABC"):
            sheet.write_formula(24, column, f"=AVERAGE({letter}22:{letter}24)", value=X[23, column])
            sheet.write_formula(25, column, f"=STDEV({letter}2:{letter}25)", value=1.5)
            sheet.write_formula(26, column, f"={letter}26/SQRT(24)", value=0.3)
    with xlsxwriter.Workbook("classes/xlsxwriter-groups.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, rows[0])
        # Groups of six, each above its mean. The first row of each is linked to another sheet.
        for number, row in enumerate(rows[1:]):
            line = 1 + number + number // 6
            sheet.write_row(line, 0, row)
            for column in range(3 * (number % 6 == 0)):
                sheet.write_formula(line, column, f"=Raw!A{line}", value=row[column])
            if number % 6 == 5:
                sheet.write_formula(line + 1, 0, f"=AVERAGE(A{line - 4}:A{line + 1})", value=1.5)
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            sheet.write(number + 1, column + 1, cell)
    book.save("classes/xlwt.xls")
    sheet.write(2, 5, xlwt.Formula("B3*2"))
    book.save("refused/xlwt-formula.xls")
    with zipfile.ZipFile("classes/workbook.zip", "w") as archive:
        archive.writestr("README.txt", "Made up")
        archive.writestr("__MACOSX/._table.xls", "")
        archive.write("classes/xlwt.xls", "data/table.xls")


def main() -> None:
    folder = FIXTURES / "files"
    shutil.rmtree(folder, ignore_errors=True)
    for name in ("classes", "bare", "refused"):
        (folder / name).mkdir(parents=True)
    os.chdir(folder)
    for write in (text, arrays, parquet, workbooks):
        write()
    subprocess.run(["Rscript", "-e", R], check=True)
    subprocess.run(["octave", "--no-gui", "--norc", "--no-history", "--eval", OCTAVE], check=True)


if __name__ == "__main__":
    main()
