//! The named arrays of a .mat or .npz file, made into one table: the data, its views, and the labels beside it.

use std::collections::BTreeSet;

use super::companions::{from_one_hot, is_number, repeats_codes, set_of_data, set_of_labels};
use crate::input::preamble::{Declared, Heading};
use crate::input::stored::{Column, Matrix, Order};
use crate::input::{Cells, Format, Table, choice, excerpt, how_to_set, limits};
use crate::{Error, Result};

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

    /// Whether it is a matrix, or a list with one.
    fn has_matrix(&self) -> bool {
        self.parts().iter().any(|part| part.shape().is_some_and(|shape| shape.0.min(shape.1) > 1))
    }

    /// The error for any part of it that cannot be read.
    fn check(&self) -> Result<()> {
        self.parts().iter().try_for_each(|part| match part {
            Self::Other(error) => Err(error.clone()),
            Self::List(_) => Err(Error::new("a cell array inside a cell array is not read")),
            _ => Ok(()),
        })
    }

    /// Its length, if it has only one row or one column. A list, which repeats labels for each view, has its first's.
    fn length(&self) -> Option<usize> {
        let (rows, columns) = self.parts().first()?.shape()?;
        (rows.min(columns) == 1 && !self.has_matrix()).then_some(rows * columns)
    }

    /// Its columns, or its rows if it `is_transposed`.
    pub fn columns(&self, is_transposed: bool) -> Result<Vec<Column>> {
        let (rows, columns) = self.shape().unwrap_or_default();
        limits::check_shape(
            if is_transposed { columns } else { rows },
            if is_transposed { rows } else { columns },
        )?;
        let matrix = match self {
            Self::Dense(matrix) => matrix.clone(),
            Self::Sparse(shape, stored) => {
                let mut values = limits::zeros(rows * columns)?;
                stored
                    .iter()
                    .for_each(|&(row, column, value)| values[column as usize * rows + row as usize] = value);
                Matrix::new(values, *shape, Order::ByColumn)
            }
            Self::Words(words) => return Ok(vec![Column::Text(words.clone())]),
            Self::List(_) | Self::Other(_) => return self.check().map(|()| Vec::new()),
        };
        Ok(if is_transposed { matrix.transposed() } else { matrix }.into_columns().collect())
    }

    /// A vector as a column, whichever way it lies.
    fn column(&self) -> Result<Column> {
        let first = self.parts().first().filter(|_| self.length().is_some());
        let columns =
            first.map(|first| first.columns(first.shape().is_some_and(|shape| shape.1 != 1))).transpose()?;
        columns.and_then(|mut columns| columns.pop()).ok_or_else(|| Error::new("the array is empty"))
    }
}

/// The arrays of a file.
struct Variables {
    names: Vec<String>,
    arrays: Vec<Variable>,
}

/// The table of the variable asked for, or else of the evident one.
pub fn table(variables: Vec<(String, Variable)>, format: &Format) -> Result<Table> {
    let (names, arrays) = variables.into_iter().unzip();
    let all = Variables { names, arrays };
    let data = match &format.variable {
        Some(asked) => choice::asked_for("variable", asked, &all.names)?,
        None => match all.likely_data() {
            // Each of a data frame's columns may be saved as a vector.
            likely if likely.len() > 1 && all.are_vectors_of_one_length(&likely) => {
                let column = |&at: &usize| Ok((Heading::new(&all.names[at], None), all.arrays[at].column()?));
                limits::check_shape(all.arrays[likely[0]].length().unwrap_or(0), likely.len())?;
                return Table::of_columns(
                    likely.iter().map(column).collect::<Result<_>>()?,
                    Vec::new(),
                    format,
                );
            }
            likely => choice::only("variable", &likely, &all.names)?,
        },
    };
    let (array, name) = (&all.arrays[data], excerpt(&all.names[data]));
    array.check()?;
    let table = if array.has_matrix() {
        all.matrix_table(data, format)?
    } else if array.parts().len() == 1 || set_of_labels(&all.names[data]).is_some() {
        Table::of_array(vec![array.column()?], format)?
    } else {
        return Err(Error::new(format!("`{name}` is a cell array of vectors, which is not read"))
            .help("join them with `cell2mat`"));
    };
    Ok(table.with_first_note((all.names.len() > 1).then(|| format!("Read the variable `{name}`."))))
}

impl Variables {
    /// The arrays with a name such as `X`, or else the matrices, or else the vectors, as in a file of labels.
    /// The data may be what cannot be read, and then nothing else must pass for it.
    fn likely_data(&self) -> Vec<usize> {
        let among = |test: &dyn Fn(&str, &Variable) -> bool| {
            Vec::from_iter((0..self.names.len()).filter(|&at| test(&self.names[at], &self.arrays[at])))
        };
        let is_large =
            |array: &Variable| array.has_matrix() || array.check().is_err() || array.parts().len() > 1;
        let tiers = [
            among(&|name, array| {
                array.has_matrix() && set_of_data(name).is_some_and(|set| set.is_empty() || !is_number(&set))
            }),
            among(&|name, array| array.has_matrix() && set_of_data(name).is_some()),
            among(&|name, array| is_large(array) && set_of_data(name).is_some()),
            among(&|name, array| array.has_matrix() && set_of_labels(name).is_none()),
            among(&|name, array| array.check().is_err() && set_of_labels(name).is_none()),
            among(&|_, array| array.has_matrix() || array.length() > Some(1)),
        ];
        tiers.into_iter().find(|likely| !likely.is_empty()).unwrap_or_default()
    }

    fn are_vectors_of_one_length(&self, some: &[usize]) -> bool {
        let length = |at: usize| self.arrays[at].length().filter(|_| self.arrays[at].parts().len() == 1);
        some.iter().all(|&at| length(at).is_some() && length(at) == length(some[0]))
    }

    /// The table of the matrix or the views at `data`, with the vectors that have a value for each record.
    fn matrix_table(&self, data: usize, format: &Format) -> Result<Table> {
        let (views, name) = (self.arrays[data].parts(), excerpt(&self.names[data]));
        let shapes = Vec::from_iter(views.iter().filter_map(Variable::shape));
        let shared = |size: fn(&(usize, usize)) -> usize| {
            Some(size(&shapes[0])).filter(|&first| shapes.iter().all(|it| size(it) == first))
        };
        let sizes = [shared(|shape| shape.0), shared(|shape| shape.1)];
        let mut beside = self.vectors(data, sizes)?;
        let target =
            self.labels_of(data).find_map(|at| self.arrays[at].shape()).map(|shape| shape.0.max(shape.1));
        let is_transposed =
            format.transpose.map_or_else(|| has_records_in_columns(&name, sizes, &beside, target), Ok)?;
        let Some(rows) = sizes[usize::from(is_transposed)] else {
            let error = Error::new(format!("the matrices in `{name}` differ in their number of records"));
            return Err(error.help("views must have a row, or a column, for each record"));
        };
        limits::check_shape(
            rows,
            shapes.iter().map(|shape| if is_transposed { shape.0 } else { shape.1 }).sum(),
        )?;
        beside.retain(|(_, column)| column.rows() == rows);
        let unfit =
            self.labels_of(data).next().filter(|_| !beside.iter().any(|(heading, _)| is_labels(heading)));

        let mut table = join(views, is_transposed, beside, format)?;
        if is_transposed {
            table.note(format!("Read each of the {rows} columns of `{name}` as a record."));
        }
        if let Some(at) = unfit {
            table.note(format!(
                "`{}` is not read as classes, being no plain vector of {rows} words or whole numbers.",
                excerpt(&self.names[at])
            ));
        }
        Ok(table)
    }

    /// The arrays that are named as the labels of the `data`: those of its own set, or else those of no other's.
    fn labels_of(&self, data: usize) -> impl Iterator<Item = usize> {
        let sets = Vec::from_iter(self.names.iter().map(|name| set_of_labels(name)));
        let own = set_of_data(&self.names[data])
            .or_else(|| Some(self.names[data].rsplit_once('.')?.0.to_lowercase().replace('_', "")));
        let others = (0..self.names.len()).filter(|&at| at != data && self.arrays[at].has_matrix());
        let taken: BTreeSet<String> = others.filter_map(|at| set_of_data(&self.names[at])).collect();
        let has_own = own.is_some() && sets.contains(&own);
        let is_free = move |set: &String| is_number(set) && !taken.contains(set);
        (0..sets.len()).filter(move |&at| {
            at != data && if has_own { sets[at] == own } else { sets[at].as_ref().is_some_and(&is_free) }
        })
    }

    /// The vectors beside the `data` that have one of its `sizes`.
    fn vectors(&self, data: usize, sizes: [Option<usize>; 2]) -> Result<Vec<(Heading, Column)>> {
        let (named, mut found) = (Vec::from_iter(self.labels_of(data)), Vec::new());
        for (at, array) in self.arrays.iter().enumerate().filter(|&(at, _)| at != data) {
            // `numpy.savez(path, x, y)` keeps no names.
            let is_named = named.binary_search(&at).is_ok() || self.names == ["arr_0", "arr_1"];
            let column = match (array.length(), array) {
                (length @ Some(_), _) if sizes.contains(&length) => Some(array.column()?),
                (None, Variable::Dense(matrix)) if is_named => from_one_hot(matrix.clone()),
                _ => None,
            };
            let Some(column) = column else { continue };
            limits::check_shape(column.rows(), found.len() + 1)?;
            let declared =
                if is_named && repeats_codes(&column) { Declared::Classes } else { Declared::Aside };
            found.push((Heading::new(&self.names[at], Some(declared)), column));
        }
        Ok(found)
    }
}

/// Whether the records of a matrix are its columns, given the `sizes` that all its views share. `target` is the
/// length of whatever is named as its labels, even if that is no vector of classes.
fn has_records_in_columns(
    name: &str,
    sizes: [Option<usize>; 2],
    beside: &[(Heading, Column)],
    target: Option<usize>,
) -> Result<bool> {
    let [Some(rows), Some(columns)] = sizes else { return Ok(sizes[0].is_none()) };
    let classes = |length: usize| {
        beside.iter().filter(move |(_, column)| column.rows() == length && repeats_codes(column))
    };
    let has_labels = |length: usize| classes(length).any(|(heading, _)| is_labels(heading));
    if has_labels(rows) || has_labels(columns) {
        return Ok(!has_labels(rows));
    } else if target == Some(rows.max(columns)) {
        return Ok(columns > rows);
    }
    let Some((heading, _)) = classes(columns).next().filter(|_| classes(rows).next().is_none()) else {
        return Ok(false);
    };
    Err(Error::new(format!(
        "the records may be the rows of `{name}`, or its columns if `{}` holds their classes",
        excerpt(&heading.name)
    ))
    .help(format!("for its columns, {}", how_to_set(&["transpose: true"])))
    .help(format!("for its rows, {}", how_to_set(&["transpose: false"]))))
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
