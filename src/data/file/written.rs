//! Files that other programs really wrote, all of one table: see `scripts/oracle/files.py`.

use std::path::{Path, PathBuf};

use super::FileSource;
use crate::data::Dataset;
use crate::input::Format;
use crate::input::tests::{file, refused};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/files").join(name)
}

fn files(folder: &str) -> Vec<PathBuf> {
    let files = Vec::from_iter(fixture(folder).read_dir().unwrap().map(|entry| entry.unwrap().path()));
    assert!(files.len() > 5);
    files
}

#[test]
fn every_writer_gives_the_same_values_and_classes() {
    let text = std::fs::read_to_string(fixture("table.csv")).unwrap();
    let values = Vec::from_iter(text.split([',', '\n']).filter_map(|cell| cell.parse::<f64>().ok()));
    let classes = Vec::from_iter((0..24).map(|row| row % 3));
    for (folder, truths) in [("classes", vec![&classes]), ("bare", Vec::new())] {
        for path in files(folder) {
            let mut data = Dataset::read(&path).unwrap_or_else(|error| panic!("{error}"));
            if path.ends_with("classes/pandas.parquet") {
                // It also has a boolean, which is true for all but the first class.
                assert!(
                    data.values
                        .column(3)
                        .iter()
                        .zip(&classes)
                        .all(|(&it, &class)| it == f64::from(class > 0))
                );
                data.keep_columns(&["1", "2", "3"].map(String::from)).unwrap();
            }
            assert_eq!((data.values.ncols(), data.values.as_slice()), (3, Some(&values[..])), "{path:?}");
            assert_eq!(Vec::from_iter(data.truths.iter().map(|truth| &truth.labels)), truths, "{path:?}");
        }
    }
}

#[test]
fn a_cell_array_gives_views_and_a_long_integer_keeps_its_digits() {
    let views = Dataset::read(fixture("classes/scipy-views.mat")).unwrap().views;
    assert_eq!(
        Vec::from_iter(views.values().map(|columns| columns.join(" "))),
        ["view1.1 view1.2", "view2.1"]
    );
    let records = Dataset::read(fixture("classes/pyarrow-types.parquet")).unwrap().records;
    assert_eq!(records.id(1), (2_u64.pow(62) + 1).to_string());
}

#[test]
fn labels_go_with_the_data_of_their_own_set() {
    for (variable, classes) in [("variable=train.X", 3), ("variable=test.X", 2)] {
        let (path, format) = (fixture("refused/scipy-sets.mat"), Format::from_pairs(&[variable]).unwrap());
        assert_eq!(
            FileSource { path, format, ..FileSource::default() }.load().unwrap().truths[0].classes.len(),
            classes
        );
    }
}

#[test]
fn what_is_not_read_is_refused_by_name() {
    let cases = [
        ("h5py.h5", "HDF5"),
        ("numpy-two.npz", "`variable: train`"),
        ("octave-two.txt", "2 variables"),
        ("openpyxl-formula.xlsx", "`=A3*B3` in C3"),
        ("pandas-changed.parquet", "checksum"),
        ("pandas-columns.json", "orient=\"records\""),
        ("pandas.dta", "Stata"),
        ("pandas.feather", "Feather"),
        ("r.RData", ".RData"),
        ("r.dta", "Stata"),
        ("r.rds", ".rds"),
        ("readstat.sav", "SPSS"),
        ("scipy-cube.mat", "3 dimensions"),
        ("scipy-cells.mat", "`cell2mat`"),
        ("scipy-either-way.mat", "`transpose: true`"),
        ("scipy-sets.mat", "`variable: train.X`"),
        ("scipy-sparse.npz", "sparse"),
        ("scipy.mtx", "Matrix Market"),
        ("xlsxwriter-formula.xlsx", "`=A2*2` in E2"),
        ("xlwt-formula.xls", "`=B3*2` in F3"),
    ];
    assert_eq!(cases.len(), files("refused").len());
    for (name, words) in cases {
        refused(Dataset::read(fixture("refused").join(name)), &[words, "help: "]);
    }
}

#[test]
fn a_binary_file_that_is_cut_or_changed_never_panics() {
    let is_binary = |path: &PathBuf| {
        ["mat", "npz", "parquet", "xls"].iter().any(|&kind| path.extension().unwrap() == kind)
    };
    for path in files("classes").into_iter().filter(is_binary) {
        let bytes = std::fs::read(&path).unwrap();
        for at in (1..bytes.len()).step_by(bytes.len() / 60) {
            let mut changed = bytes.clone();
            changed[at] ^= 0x55;
            _ = Dataset::read(file(changed).path());
            // A cut between two variables leaves a sound file, with no labels.
            assert!(
                Dataset::read(file(&bytes[..at]).path()).ok().is_none_or(|data| data.truths.is_empty()),
                "{path:?}"
            );
        }
    }
}
