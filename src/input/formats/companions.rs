//! Which arrays of a .mat or .npz file are the data, and which are its labels. Their names and values tell.

use std::collections::BTreeSet;

use crate::input::stored::{Column, Matrix, Order};

/// What data and labels are called in shared files, in lower case and without `_`. A longer word comes first.
const DATA: &str = "features feas fea data x";
const LABELS: &str = "groundtruth truelabels truelabel classid classes class species targets target labels label ytrue \
    truth gnd lab gt y";
/// What tells several sets in one file apart, beside a struct's name.
const SETS: &str = "training train testing test validation valid val tr te";

/// The set that a name of data is of: `train` for `X_train` and `train.X`, and nothing for `X`.
pub fn set_of_data(name: &str) -> Option<String> {
    set_of(name, DATA)
}

/// The same for a name of labels.
pub fn set_of_labels(name: &str) -> Option<String> {
    set_of(name, LABELS)
}

/// Whether a set goes by a number, as those of `X1` and `y0` do, or by nothing.
pub fn is_number(set: &str) -> bool {
    set.bytes().all(|byte| byte.is_ascii_digit())
}

fn set_of(name: &str, words: &str) -> Option<String> {
    let name = name.to_lowercase().replace('_', "");
    let (parent, own) = name.rsplit_once('.').unwrap_or(("", &name));
    let mut rests =
        words.split(' ').flat_map(|word| [own.strip_prefix(word), own.strip_suffix(word)]).flatten();
    let rest = rests.find(|rest| is_number(rest) || SETS.split(' ').any(|set| set == *rest))?;
    Some([parent, rest].concat())
}

/// Whether a column is words or whole numbers of which some repeat, unlike a list of the classes or a measurement.
pub fn repeats_codes(column: &Column) -> bool {
    let distinct = match column {
        Column::Numbers(numbers) => {
            let values = (0..numbers.rows).map(|row| numbers.get(row, 0));
            let whole =
                values.map(|value| (value.is_nan() || value.fract() == 0.0).then_some(value.to_bits()));
            whole.collect::<Option<BTreeSet<u64>>>().map_or(0, |distinct| distinct.len())
        }
        Column::Text(cells) => BTreeSet::from_iter(cells.iter()).len(),
        Column::Dates(_) => 0,
    };
    (2..column.rows()).contains(&distinct)
}

/// The class of each record, counted from 1, in a matrix that has a 1 for it among zeros.
pub fn from_one_hot(matrix: Matrix) -> Option<Column> {
    let matrix = if matrix.rows < matrix.columns { matrix.transposed() } else { matrix };
    let class = |row: usize| {
        let mut marked = (0..matrix.columns).filter(|&column| matrix.get(row, column) != 0.0);
        let column = marked.next().filter(|&column| matrix.get(row, column) == 1.0)?;
        marked.next().is_none().then_some(column as f64 + 1.0)
    };
    let classes = (0..matrix.rows).map(class).collect::<Option<_>>()?;
    Some(Column::Numbers(Matrix::new(classes, (matrix.rows, 1), Order::ByRow)))
}
