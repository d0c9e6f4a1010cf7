//! True classes or cluster labels, from a column or from a file of their own.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use super::names::is_label_name;
use crate::data::Truth;
use crate::input::{self, Declared, Format, Separator, Table, Text, excerpt, to_ascii};
use crate::numeric::NOISE;
use crate::{Error, Result};

/// In a [`Truth`] that is being read, the label of a row that has none, such as one that was dropped.
pub(super) const UNLABELLED: i32 = -2;

/// The labels in the order of their file, and the table and column that hold them.
pub(super) struct LabelFile {
    pub table: Table,
    pub column: usize,
    pub truth: Truth,
}

impl LabelFile {
    /// Reads one label a row, with or without a header, or the `cluster` column of a `labels.csv`.
    ///
    /// Noise is `noise_label`. By default it is `-1`, unless the labels are just the two classes -1 and 1.
    /// A row with an empty label gets [`UNLABELLED`]. Classes are sorted, as numbers if they all are.
    pub fn read(path: &Path, noise_label: Option<&str>, format: &Format) -> Result<Self> {
        let table =
            read_label_table(path, format).map_err(|error| match error.brief().contains("--format") {
                true => error
                    .help("for labels, those are `labels_format` and `--labels-format` or `--truth-format`"),
                false => error,
            })?;
        let (column, text) = label_column(&table)?;
        let text = text.map(canonical);
        let is_two_class = text
            .values
            .iter()
            .all(|label| matches!(label.as_str(), "-1" | "1") || is_unlabelled(&table, column, label));
        let default = (!is_two_class).then_some("-1");
        let truth = truth_from_column(&table, column, &text, noise_label.or(default))?;
        Ok(Self { table, column, truth })
    }

    /// Whether a lone column may have a header after all, or lack the one that it seems to have.
    pub fn is_header_ambiguous(&self) -> Result<bool> {
        Ok(match self.table.names() {
            // Among words, a first label that comes only once looks like a header.
            [name] if self.table.has_header() => {
                !is_label_name(name) && self.truth.classes.iter().any(|class| class.parse::<f64>().is_err())
            }
            // pandas calls a column with no name `0`.
            [_] => !self.table.is_array() && self.table.text(0).get(0) == "0",
            _ => false,
        })
    }
}

/// Lines such as `Cluster 1` are one label each, though they look like two columns.
fn read_label_table(path: &Path, format: &Format) -> Result<Table> {
    let table = input::read(path, format)?;
    let may_be_split = format.separator.is_none() && table.names().len() > 1 && label_column(&table).is_err();
    if may_be_split && table.numbers(0).is_err() {
        let whole = input::read(path, &Format { separator: Some(Separator::Comma), ..format.clone() });
        return Ok(whole.ok().filter(|whole| whole.names().len() == 1).unwrap_or(table));
    }
    Ok(table)
}

/// The only column, the one with a label's name, or the one beside the identifiers.
fn label_column(table: &Table) -> Result<(usize, Text)> {
    let names = table.names();
    let named: Vec<usize> = (0..names.len())
        .filter(|&column| is_label_name(&names[column]) || table.declared(column) == Some(Declared::Classes))
        .collect();
    let column = match (names.len(), named.as_slice()) {
        (1, _) => 0,
        (_, &[only]) => only,
        (2, _) if table.text(1).values == [""] => 0,
        (2, []) if table.text(0).values.len() == table.rows() => 1,
        _ => {
            return Err(Error::new(format!("cannot tell which of {} columns holds the labels", names.len()))
                .in_file(table.path())
                .help("give one label a line, or name just one column `label` or `cluster`"));
        }
    };
    Ok((column, table.text(column)))
}

/// Whether a cell means "no label". Fewer spellings count than for a missing number, since `-` and `None` can
/// be real classes. A file that declares its columns has its own way to leave a cell empty.
pub(super) fn is_unlabelled(table: &Table, column: usize, label: &str) -> bool {
    const WORDS: [&str; 12] =
        ["?", ".", "NA", "N/A", "n/a", "#N/A", "#NULL!", "<NA>", "NaN", "nan", "null", "NULL"];
    label.is_empty()
        || table.declared(column).is_none() && WORDS.contains(&label)
        || table.is_listed_as_missing(label)
}

/// `1.0` and `1.000e+00` are how programs write the class `1`, and `１` is how some keyboards do.
pub(super) fn canonical(label: &str) -> Cow<'_, str> {
    let narrowed =
        (!label.is_ascii()).then(|| label.chars().map(to_ascii).collect::<Option<String>>()).flatten();
    if let Some(number) = narrowed.filter(|text| text.parse::<f64>().is_ok()) {
        return canonical(&number).into_owned().into();
    }
    match label.parse::<f64>() {
        Ok(number) if label.contains('.') && number.fract() == 0.0 && number.abs() < 1e15 => {
            (number as i64).to_string().into()
        }
        _ => label.into(),
    }
}

/// Refuses what a spreadsheet shows for a formula that failed, which would otherwise be a class.
fn check_formulas(table: &Table, column: usize, text: &Text) -> Result<()> {
    const FAILED: [&str; 7] = ["#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#SPILL!", "#CALC!"];
    let failed = text.values.iter().find(|label| FAILED.contains(&label.as_str()));
    match failed.and_then(|failed| text.iter().position(|label| label == failed)) {
        Some(row) => Err(table
            .fault(row, column, &format!("has `{}`, which is a formula's error", text.get(row)))
            .help("correct it, or leave the cell empty if the label is unknown")),
        None => Ok(()),
    }
}

/// The classes in the `text` of a `column`. In one named `cluster`, noise is -1 unless `noise_label` says otherwise.
pub(super) fn truth_from_column(
    table: &Table,
    column: usize,
    text: &Text,
    noise_label: Option<&str>,
) -> Result<Truth> {
    check_formulas(table, column, text)?;
    let is_declared = matches!(table.declared(column), Some(Declared::Nominal));
    let (text, name) = (if is_declared { text.clone() } else { text.map(canonical) }, &table.names()[column]);
    let noise = noise_label
        .or(name.eq_ignore_ascii_case("cluster").then_some("-1"))
        .map(|label| canonical(label.trim()));
    let is_noise = |label: &str| noise.as_deref() == Some(label);
    let mut order: Vec<usize> = (0..text.values.len()).collect();
    order.retain(|&code| !is_noise(&text.values[code]) && !is_unlabelled(table, column, &text.values[code]));
    let numbers: Vec<f64> = text.values.iter().map(|label| label.parse().unwrap_or(f64::INFINITY)).collect();
    order.sort_by(|&a, &b| {
        numbers[a].total_cmp(&numbers[b]).then_with(|| text.values[a].cmp(&text.values[b]))
    });

    let mut labels: Vec<i32> =
        text.values.iter().map(|label| if is_noise(label) { NOISE } else { UNLABELLED }).collect();
    order.iter().zip(0..).for_each(|(&code, class)| labels[code] = class);
    Ok(Truth {
        labels: text.codes.iter().map(|&code| labels[code as usize]).collect(),
        classes: order.iter().map(|&code| text.values[code].clone()).collect(),
    })
}

/// A note on a class that may be a slip for another: one that differs only in letter case or a full stop, or has
/// a single row where the others have many. They are kept apart, since `hid` and `hId` can be two real classes.
pub(super) fn likely_slip(truth: &Truth) -> Option<String> {
    let mut sizes = vec![0_usize; truth.classes.len()];
    truth.labels.iter().filter(|&&label| label >= 0).for_each(|&label| sizes[label as usize] += 1);
    let words = || truth.classes.iter().zip(&sizes).filter(|(class, _)| class.parse::<f64>().is_err());
    if let Some([first, second]) = spelt_alike(&truth.classes) {
        return Some(format!("`{}` and `{}` are read as two classes.", excerpt(first), excerpt(second)));
    }
    let (lone, _) =
        words().find(|&(_, &size)| size == 1).filter(|_| truth.labels.len() >= 5 * sizes.len())?;
    Some(format!("The class `{}` has only one row.", excerpt(lone)))
}

/// The first two words among `names` that differ only in letter case, in width or in a full stop.
pub(super) fn spelt_alike(names: &[String]) -> Option<[&String; 2]> {
    let mut seen = HashMap::new();
    names.iter().filter(|name| name.parse::<f64>().is_err()).find_map(|name| {
        let narrowed: String = name.chars().map(|c| to_ascii(c).unwrap_or(c)).collect();
        seen.insert(narrowed.trim_end_matches('.').to_lowercase(), name).map(|first| [first, name])
    })
}

/// `truth` without the `dropped` rows, and without any class that only they had.
pub(super) fn keep_rows(truth: &Truth, dropped: &[usize]) -> Truth {
    let kept = truth.labels.iter().enumerate().filter(|(row, _)| dropped.binary_search(row).is_err());
    let mut labels: Vec<i32> = kept.map(|(_, &label)| label).collect();
    let mut renumbered = vec![None; truth.classes.len()];
    labels.iter().filter(|&&label| label >= 0).for_each(|&label| renumbered[label as usize] = Some(0));
    renumbered.iter_mut().flatten().zip(0..).for_each(|(class, number)| *class = number);
    for label in labels.iter_mut().filter(|label| **label >= 0) {
        *label = renumbered[*label as usize].unwrap_or(NOISE);
    }
    let classes = truth.classes.iter().zip(&renumbered).filter(|(_, kept)| kept.is_some());
    Truth { labels, classes: classes.map(|(class, _)| class.clone()).collect() }
}
