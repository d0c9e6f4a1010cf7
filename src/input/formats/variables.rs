//! The named arrays of a .mat or .npz file, made into one table: the data, its views, and the labels beside it.

use std::collections::BTreeSet;

use crate::input::preamble::{Declared, Heading};
use crate::input::stored::{Column, Matrix, Order};
use crate::input::{Cells, Format, Table, choice, excerpt, limits};
use crate::{Error, Result};

/// What data and labels are called in shared files, in lower case and without `_`.
const DATA: &str = "x data fea feas features";
const LABELS: &str = "y gnd gt truth groundtruth label labels lab truelabel truelabels ytrue target targets class classes \
    classid species";

pub enum Variable {
    Dense(Matrix),
    /// The shape, and each stored value with its row and column. It is made dense only if it is read.
    Sparse((usize, usize), Vec<(u32, u32, f64)>),
    Words(Cells),
    /// A cell array.
    List(Vec<Variable>),
    /// Anything else, with the error for asking for it.
    Other(Error),
}

impl Variable {
    fn shape(&self) -> Option<(usize, usize)> {
        match self {
            Self::Dense(matrix) => Some((matrix.rows, matrix.columns)),
            Self::Sparse(shape, _) => Some(*shape),
            Self::Words(words) => Some((words.len(), 1)),
            Self::List(_) | Self::Other(_) => None,
        }
    }

    /// The items of a list, or else itself.
    fn parts(&self) -> &[Self] {
        if let Self::List(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    /// Whether it is a matrix, or a list of them.
    fn may_be_data(&self) -> bool {
        self.parts().iter().all(|part| part.shape().is_some())
            && self.parts().iter().any(|part| part.length().is_none())
    }

    /// Its length, if it has only one row or one column.
    fn length(&self) -> Option<usize> {
        self.shape().filter(|shape| shape.0.min(shape.1) <= 1).map(|shape| shape.0 * shape.1)
    }

    /// Its columns, or its rows if it `is_transposed`.
    pub fn columns(&self, is_transposed: bool) -> Result<Vec<Column>> {
        let matrix = match self {
            Self::Dense(matrix) => matrix.clone(),
            Self::Sparse(shape, stored) => {
                let mut values = limits::zeros(shape.0 * shape.1)?;
                stored.iter().for_each(|&(row, column, value)| {
                    values[column as usize * shape.0 + row as usize] = value
                });
                Matrix::new(values, *shape, Order::ByColumn)
            }
            Self::Words(words) => return Ok(vec![Column::Text(words.clone())]),
            Self::List(_) => return Err(Error::new("a cell array inside a cell array is not read")),
            Self::Other(error) => return Err(error.clone()),
        };
        Ok(if is_transposed { matrix.transposed() } else { matrix }.into_columns().collect())
    }

    /// A vector as a column, whichever way it lies.
    fn column(&self) -> Result<Column> {
        limits::check_shape(self.length().unwrap_or(0), 1)?;
        let column = self.columns(self.shape().is_some_and(|shape| shape.1 != 1))?.pop();
        column.ok_or_else(|| Error::new("the array has no columns"))
    }
}

/// The table of the variable asked for, or else of the evident one.
pub fn table(variables: Vec<(String, Variable)>, format: &Format) -> Result<Table> {
    let (names, variables): (Vec<String>, Vec<Variable>) = variables.into_iter().unzip();
    let data = match &format.variable {
        Some(asked) => choice::asked_for("variable", asked, &names)?,
        None => choose_data(&names, &variables)?,
    };
    let note = (names.len() > 1).then(|| format!("Read the variable `{}`.", excerpt(&names[data])));
    if !variables[data].may_be_data() {
        let first = variables[data].parts().first().ok_or_else(|| Error::new("the cell array is empty"))?;
        return Ok(Table::of_array(vec![first.column()?], format)?.with_first_note(note));
    }
    let shapes = Vec::from_iter(variables[data].parts().iter().filter_map(Variable::shape));
    let shared = |size: fn(&(usize, usize)) -> usize| {
        shapes.iter().all(|shape| size(shape) == size(&shapes[0])).then(|| size(&shapes[0]))
    };
    let vectors = vectors(&names, &variables, data, [shared(|shape| shape.0), shared(|shape| shape.1)])?;
    let has_labels =
        |rows: usize| vectors.iter().any(|(heading, column)| is_labels(heading) && column.rows() == rows);
    let (rows, is_transposed) = match (shared(|shape| shape.0), shared(|shape| shape.1)) {
        (Some(rows), Some(columns)) if !has_labels(rows) && has_labels(columns) => (columns, true),
        (Some(rows), _) => (rows, false),
        (None, Some(columns)) => (columns, true),
        (None, None) => {
            let error =
                Error::new(format!("the matrices in `{}` have no size in common", excerpt(&names[data])));
            return Err(error.help("views must have a row, or a column, for each record"));
        }
    };
    let width = shapes.iter().map(|shape| if is_transposed { shape.0 } else { shape.1 }).sum();
    limits::check_shape(rows, width)?;
    let beside = vectors.into_iter().filter(|(_, column)| column.rows() == rows).collect();
    let mut table = join(variables[data].parts(), is_transposed, beside, format)?.with_first_note(note);
    if is_transposed {
        table.note(format!("Read each of the {rows} columns of `{}` as a record.", excerpt(&names[data])));
    }
    Ok(table)
}

/// The only matrix, or the only one with a name such as `X`. With none, a vector, as in a file of labels.
fn choose_data(names: &[String], variables: &[Variable]) -> Result<usize> {
    let among = |test: &dyn Fn(usize) -> bool| Vec::from_iter((0..names.len()).filter(|&at| test(at)));
    let named = among(&|at| variables[at].may_be_data() && is_among(&names[at], DATA));
    let matrices = among(&|at| variables[at].may_be_data());
    let unread = among(&|at| matches!(variables[at], Variable::Other(_)) && !is_among(&names[at], LABELS));
    let vectors = among(&|at| variables[at].parts().first().and_then(Variable::length) > Some(1));
    // The data may be what cannot be read, and then its labels must not pass for it.
    let likely = [named, matrices, Vec::from_iter(unread.first().copied()), vectors];
    choice::only("variable", &likely.into_iter().find(|likely| !likely.is_empty()).unwrap_or_default(), names)
}

/// The vectors beside the `data` that have one of its `sizes`. Of a list, which repeats the labels for each view,
/// only the first counts.
fn vectors(
    names: &[String],
    variables: &[Variable],
    data: usize,
    sizes: [Option<usize>; 2],
) -> Result<Vec<(Heading, Column)>> {
    let mut found = Vec::new();
    for (at, variable) in variables.iter().enumerate().filter(|&(at, _)| at != data) {
        let Some(first) = variable
            .parts()
            .first()
            .filter(|first| first.length().is_some() && sizes.contains(&first.length()))
        else {
            continue;
        };
        let column = first.column()?;
        limits::check_shape(column.rows(), found.len() + 1)?;
        let declared = if is_among(&names[at], LABELS) && repeats(&column) {
            Declared::Classes
        } else {
            Declared::Aside
        };
        found.push((Heading::new(&names[at], Some(declared)), column));
    }
    // `numpy.savez(path, x, y)` keeps no names.
    if let [(heading, column)] = &mut found[..]
        && heading.name.starts_with("arr_")
        && repeats(column)
    {
        heading.declared = Some(Declared::Classes);
    }
    Ok(found)
}

/// The `views` side by side, and then the columns `beside` them.
fn join(
    views: &[Variable],
    is_transposed: bool,
    beside: Vec<(Heading, Column)>,
    format: &Format,
) -> Result<Table> {
    if let ([only], []) = (views, &beside[..]) {
        return Table::of_array(only.columns(is_transposed)?, format);
    }
    let (mut columns, mut spans) = (Vec::new(), Vec::new());
    for (view, number) in views.iter().zip(1..) {
        let first = columns.len();
        for (column, within) in view.columns(is_transposed)?.into_iter().zip(1..) {
            let name =
                if views.len() > 1 { format!("view{number}.{within}") } else { format!("column{within}") };
            columns.push((Heading::new(&name, Some(Declared::Measurement)), column));
        }
        spans.extend((views.len() > 1).then(|| (format!("view{number}"), first..columns.len())));
    }
    columns.extend(beside);
    let mut table = Table::of_columns(columns, Vec::new(), format)?;
    table.views = spans;
    Ok(table)
}

fn is_labels(heading: &Heading) -> bool {
    heading.declared == Some(Declared::Classes)
}

/// Whether some value comes twice, as it does among labels and not in a list of the classes.
fn repeats(column: &Column) -> bool {
    let distinct = match column {
        Column::Numbers(numbers) => {
            BTreeSet::from_iter((0..numbers.rows).map(|row| numbers.get(row, 0).to_bits())).len()
        }
        Column::Text(cells) => BTreeSet::from_iter(cells.iter()).len(),
        Column::Dates(dates) => dates.len(),
    };
    distinct < column.rows()
}

/// A field of a struct goes by its own name.
fn is_among(name: &str, list: &str) -> bool {
    let name = name.rsplit('.').next().unwrap_or_default().replace('_', "");
    list.split(' ').any(|listed| name.eq_ignore_ascii_case(listed))
}
