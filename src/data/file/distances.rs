//! A file that is the square matrix of the distances between its rows.

use ndarray::Array2;

use super::labels::{UNLABELLED, keep_rows};
use super::{FileSource, Gaps};
use crate::data::{Dataset, InputKind, Records};
use crate::input::{self, Format, Table, Wanted, counted, is_number};
use crate::numeric::Points;
use crate::{Error, Result};

/// Distances that differ by less than this share of the largest differ by rounding, as in single precision.
const ROUNDING: f64 = 1e-6;

impl FileSource {
    /// Reads the matrix. A line of names above it and a column of names before it are both optional.
    pub(super) fn load_distances(&self) -> Result<Dataset> {
        let table = self.matrix_table()?;
        let label = self.label.as_deref().map(|name| table.column(name)).transpose()?;
        let mut columns = Vec::from_iter((0..table.names().len()).filter(|&column| Some(column) != label));
        let id = match &self.id {
            Some(name) => Some(table.column(name)?),
            // A data frame's index may be stored last.
            None if columns.len() == table.rows() + 1 => {
                let is_index = |&column: &usize| table.declared(column) == Some(input::Declared::RowNames);
                columns.iter().copied().find(is_index).or(Some(columns[0]))
            }
            None => None,
        };
        columns.retain(|&column| Some(column) != id);
        if columns.len() != table.rows() {
            let shape = format!("{} and {}", counted(table.rows(), "row"), counted(columns.len(), "column"));
            let error = Error::new(format!("a matrix of distances must be square, but this has {shape}"));
            return Err(error.in_file(table.path()).help(match table.rows().min(columns.len()) {
                1 => "if it lists the pairs, as scipy's `pdist` does, save its `squareform`",
                _ => "if it is a table of measurements, leave out `distances`",
            }));
        }
        let mut values = table.take(Wanted { numbers: &columns, ..Wanted::default() })?.numbers;
        // Without its first line, which is blank in a lower triangle, a matrix looks like a smaller one with names.
        let are_distances = |first: Vec<f64>| {
            values.first().is_some_and(|it| it.is_nan()) || first.iter().any(|it| it.fract() > 0.0)
        };
        if self.id.is_none()
            && id.is_some()
            && !table.has_header()
            && table.numbers(0).is_ok_and(are_distances)
        {
            return Err(table.fault(0, 0, "may hold names, or the distances of a matrix that lacks a line").help(
                "write every line, with the 0 of its diagonal, or if these are names, set `id: 1` or pass `--id 1`",
            ));
        }
        check_and_mirror(&mut values, &|row, column, complaint| {
            table.fault(row, columns[column], complaint)
        })?;

        let (name, mut notes) = (|column: usize| table.names()[column].clone(), table.notes().to_vec());
        let cells = id.map(|column| table.cells(column));
        // With no column of names, those above the matrix identify its rows too.
        let above = || table.has_header().then(|| columns.iter().copied().map(name).collect());
        let cells = cells.or_else(above);
        let ids = cells.as_ref().map(|cells| (id.map_or("id", |column| &table.names()[column]), cells));
        let truths = self.truths(&table, label.map(|it| (it, table.text(it))).as_ref(), ids, &mut notes)?;
        let descriptors = self.descriptors(&table, ids, &mut notes)?;

        let is_unlabelled = |&row: &usize| truths.iter().any(|truth| truth.labels[row] == UNLABELLED);
        let (unlabelled, kept): (Vec<usize>, Vec<usize>) = (0..table.rows()).partition(is_unlabelled);
        let dropped =
            self.rows_to_drop(&table, &columns, &Gaps { unlabelled, ..Gaps::default() }, &mut notes)?;
        if !dropped.is_empty() {
            values = InputKind::Distances.select(Points::of(&values), &kept);
        }
        Ok(Dataset {
            kind: InputKind::Distances,
            truths: truths.iter().map(|truth| keep_rows(truth, &dropped)).collect(),
            id_column: id.map(name),
            label_column: label.map(name),
            records: Records { ids: cells, dropped },
            descriptors,
            notes,
            // The columns go by number, since reports show their names, and here those are identifiers.
            ..Dataset::numbered(values, Vec::new())
        })
    }

    /// The table, with a header if the matrix has one. Names are often numbers, so the shape tells more than the
    /// reader's usual signs do.
    fn matrix_table(&self) -> Result<Table> {
        let read = |header| input::read(&self.path, &Format { header: Some(header), ..self.format.clone() });
        if let Some(header) = self.format.header {
            return read(header);
        }
        // R writes no name above the row names, which leaves the first line short.
        let bare = match read(false) {
            Ok(table) if table.has_header() || table.is_array() => return Ok(table),
            Ok(table) => table,
            Err(error) => return read(true).map_err(|_| error),
        };
        let first_line = bare.row(0);
        let (rows, columns) = (bare.rows(), first_line.len() - usize::from(self.label.is_some()));
        // A matrix with no names starts with the 0 of its diagonal, and a header with a name or a blank.
        let has_header = 2 * first_line.iter().filter(|cell| input::is_word(cell)).count() > first_line.len()
            || rows == columns && !is_number(&first_line[0])
            || rows == columns + 1 && first_line.iter().all(|name| !name.contains(['.', ',']));
        if !has_header {
            return Ok(bare);
        }
        // Each table holds the file's whole text.
        drop(bare);
        read(true)
    }
}

/// Refuses what is no matrix of distances, and makes one exactly symmetric. Where only one of a pair's two cells
/// has a value, as in a triangle, it serves for both. `fault` makes the error at a row and a column.
fn check_and_mirror(values: &mut Array2<f64>, fault: &dyn Fn(usize, usize, &str) -> Error) -> Result<()> {
    let rows = values.nrows();
    let slack = ROUNDING * Points::of(values).extent().largest;
    if let Some(row) = (0..rows).find(|&row| values[[row, row]].abs() > slack) {
        let error =
            fault(row, row, &format!("has {} on the diagonal, where a distance is 0", values[[row, row]]));
        let is_largest =
            |row: usize| !values.row(row).iter().any(|&value| value > values[[row, row]] + slack);
        return Err(error.help(match (0..rows).all(is_largest) {
            true => "these look like similarities: turn them into distances first, for example as 1 − s",
            false => "the matrix must be square, with its rows and its columns in one order",
        }));
    }
    for row in 0..rows {
        values[[row, row]] = 0.0;
        for column in 0..row {
            let (below, above) = (values[[row, column]], values[[column, row]]);
            // `min` and `max` pass over a NaN.
            let (least, most) = (below.min(above), below.max(above));
            if least.is_nan() {
                return Err(fault(row, column, "has no value").help("every pair of rows needs a distance"));
            } else if least < -slack {
                let (row, column) = if least == below { (row, column) } else { (column, row) };
                return Err(fault(row, column, &format!("has {least}, but a distance cannot be negative")));
            } else if most - least > slack {
                let complaint = format!("has {below}, but its mirror image across the diagonal is {above}");
                return Err(fault(row, column, &complaint).help(
                    "distances must be symmetric: give the mean of the two, or leave one triangle empty",
                ));
            }
            let distance = if least > 0.0 { least.midpoint(most) } else { 0.0 };
            (values[[row, column]], values[[column, row]]) = (distance, distance);
        }
    }
    Ok(())
}
