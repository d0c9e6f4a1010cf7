//! Reads new rows for a fitted model. The columns' roles are settled already, so even one row can be read.

use foldhash::{HashMap, HashSet};

use super::categories::Coded;
use super::{FileSource, Gaps, Missing, compact};
use crate::data::{Dataset, Records};
use crate::input::{self, Format, Table, Tally, Wanted, column_named, counted, excerpt};
use crate::{Error, Result};

/// The code of a category that a model does not know.
const UNSEEN: f64 = -1.0;

impl Dataset {
    /// How many columns its file had, if its own are known only by their positions there.
    pub(crate) fn width_if_unnamed(&self) -> Option<usize> {
        let others = self.id_column.iter().chain(&self.label_column).count() + self.columns_left_out;
        self.columns.iter().all(|name| is_position(name)).then_some(self.columns.len() + others)
    }
}

impl FileSource {
    /// Reads the columns of these `names`, in that order, of which some may have `categories`. Unless `id`
    /// names another, the identifiers are in the column `fitted_id`. If the names are only positions, they are
    /// those in a table of the `fitted_width`.
    pub fn load_again(
        &self,
        names: &[String],
        categories: &[Vec<String>],
        fitted_id: Option<&str>,
        fitted_width: Option<usize>,
    ) -> Result<Dataset> {
        let mut notes = Vec::new();
        let (table, columns) = self.locate(names, fitted_width, &mut notes)?;
        let id = match (&self.id, fitted_id) {
            (Some(given), _) => Some(table.column(given)?),
            (None, fitted) => table.find(fitted.as_slice()).filter(|id| !columns.contains(id)),
        };
        if let (None, Some(fitted)) = (id, fitted_id) {
            notes.push(format!(
                "There is no column `{}`, so the rows go by their numbers from 1. `--id` can name another.",
                excerpt(fitted)
            ));
        }
        let mut numbers = table.take_leniently(Wanted { numbers: &columns, ..Wanted::default() })?;
        for (at, &column) in columns.iter().enumerate() {
            if let Some(known) = categories.get(at).filter(|known| !known.is_empty()) {
                let codes = recode(&table, column, known, &mut notes);
                let values = codes.iter().filter(|code| !code.is_nan()).count();
                numbers.tallies[at] = Tally { values, ..Tally::default() };
                numbers.numbers.column_mut(at).assign(&ndarray::aview1(&codes));
            }
        }
        if let Some(fault) =
            numbers.tallies.iter().find_map(|tally| tally.stray.as_ref().or(tally.fault.as_ref()))
        {
            return Err(fault.clone());
        }
        let used = Vec::from_iter(0..columns.len());
        let gaps = Gaps { has_categories: !categories.is_empty(), ..Gaps::find(&numbers, &used, &[]) };
        let dropped = match self.missing {
            Missing::Error if let Some((row, at)) = gaps.first => {
                let error = table.fault(row, columns[at], "has no value");
                return Err(error
                    .help("fill it in or leave the row out: the groups were found with `missing: error`"));
            }
            // A fit needs some rows, but a prediction can do without.
            Missing::Drop if gaps.incomplete.len() == table.rows() => {
                notes.push(format!("Dropped {} for missing values.", counted(table.rows(), "row")));
                gaps.incomplete
            }
            _ => self.rows_to_drop(&table, &columns, &gaps, &mut notes)?,
        };
        Ok(Dataset {
            columns: names.to_vec(),
            categories: categories.to_vec(),
            values: compact(numbers.numbers, &used, &dropped),
            records: Records { ids: id.map(|id| table.cells(id)), dropped },
            notes: [table.notes(), &notes].concat(),
            ..Dataset::default()
        })
    }

    /// The file's table, and where it has each of `names`.
    fn locate(
        &self,
        names: &[String],
        fitted_width: Option<usize>,
        notes: &mut Vec<String>,
    ) -> Result<(Table, Vec<usize>)> {
        let table = input::read(&self.path, &self.format);
        let by_name = |table: &Table| self.by_name(table, names, fitted_width);
        let fault = match table.as_ref().map(by_name) {
            Ok(Ok(columns)) => return Ok((table?, columns)),
            Ok(Err(fault)) => fault,
            Err(fault) => fault.clone(),
        };
        // A few rows may be too few to show that names such as `2023` are a header. And lines that were to be
        // skipped may hold it, if only the old file had a title.
        let headed = Format { header: self.format.header.or(Some(true)), ..self.format.clone() };
        let whole = Format { skip: None, ..self.format.clone() };
        // A pipe cannot be read again.
        for format in [headed, whole].iter().filter(|&format| *format != self.format && self.path.is_file()) {
            if let Ok(table) = input::read(&self.path, format)
                && table.has_header()
                && let Ok(columns) = by_name(&table)
            {
                return Ok((table, columns));
            }
        }
        let table = table?;
        let id = self.id.as_deref().map(|id| table.column(id)).transpose()?;
        let columns = Vec::from_iter((0..table.names().len()).filter(|&column| Some(column) != id));
        let has_other_names =
            names.iter().all(|name| is_position(name)) && !table.names().iter().any(|name| is_position(name));
        if columns.len() != names.len() || table.has_header() && !has_other_names {
            return Err(fault);
        }
        notes.push("With no names to match, the columns are taken in the order of the model's.".to_owned());
        Ok((table, columns))
    }

    /// As [`fitted_columns`]. Names that are only positions do not hold once a column has been added.
    fn by_name(&self, table: &Table, names: &[String], fitted_width: Option<usize>) -> Result<Vec<usize>> {
        let (columns, width) = (fitted_columns(table, names)?, table.names().len());
        let id = self.id.as_deref().and_then(|id| table.column(id).ok());
        let fault = match (fitted_width, id) {
            _ if table.has_header() => return Ok(columns),
            (Some(old), _) if width > old => {
                format!("the table has {width} columns, and the old one had {old}")
            }
            (_, Some(id)) if columns.contains(&id) => {
                format!("`--id` names column {}, which the groups were found in", id + 1)
            }
            _ => return Ok(columns),
        };
        Err(Error::new(fault).in_file(table.path()).help(
            "with no names to match, give it only the model's columns, in their order, and any that `--id` names",
        ))
    }
}

/// The codes that a `column` has among the `known` categories, which are sorted. Any other category is like none
/// of them, and a gap is NaN.
fn recode(table: &Table, column: usize, known: &[String], notes: &mut Vec<String>) -> Vec<f64> {
    const MOST_NAMED: usize = 5;
    let Coded { names, codes } = Coded::read(table, column);
    // Where the old rows had a word in two letter cases, those are two categories, and a third is neither.
    let mut lowered = HashMap::default();
    for (code, name) in known.iter().enumerate() {
        lowered.entry(name.to_lowercase()).and_modify(|only| *only = None).or_insert(Some(code));
    }
    let in_any_case = |name: &str| *lowered.get(&name.to_lowercase())?;
    let found =
        Vec::from_iter(names.iter().map(|name| known.binary_search(name).ok().or_else(|| in_any_case(name))));
    let unseen = Vec::from_iter(names.iter().zip(&found).filter(|(_, found)| found.is_none()));
    if !unseen.is_empty() {
        let rows = codes.iter().flatten().filter(|&&code| found[code as usize].is_none()).count();
        let named = Vec::from_iter(unseen.iter().take(MOST_NAMED).map(|(name, _)| excerpt(name)));
        notes.push(format!(
            "In {}, `{}` has a category that the old rows lacked, which matches no group's: `{}`{}.",
            counted(rows, "row"),
            excerpt(&table.names()[column]),
            named.join("`, `"),
            if unseen.len() > MOST_NAMED { " and others" } else { "" },
        ));
    }
    let code = |own: u32| found[own as usize].map_or(UNSEEN, |code| code as f64);
    codes.into_iter().map(|own| own.map_or(f64::NAN, code)).collect()
}

/// Whether this is a `name` that a column gets when its file gives it none.
fn is_position(name: &str) -> bool {
    name.strip_prefix("column").is_some_and(|it| it.parse::<usize>().is_ok())
}

/// Where `table` has each of a model's columns, in any letter case. No column serves for two.
pub fn fitted_columns(table: &Table, names: &[String]) -> Result<Vec<usize>> {
    const MOST_NAMED: usize = 10;
    let exact: HashMap<&String, usize> = table.names().iter().zip(0..).collect();
    let mut taken: HashSet<usize> = names.iter().filter_map(|name| exact.get(name).copied()).collect();
    let (mut columns, mut lacking) = (Vec::new(), Vec::new());
    for name in names {
        let loosely = || column_named(table.names(), name).filter(|&column| taken.insert(column));
        match exact.get(name).copied().or_else(loosely) {
            Some(column) => columns.push(column),
            None if lacking.len() == MOST_NAMED => {
                lacking.push("…".to_owned());
                break;
            }
            None => lacking.push(format!("`{}`", name.escape_debug())),
        }
    }
    if lacking.is_empty() {
        return Ok(columns);
    }
    let advice = match table.has_header() {
        true => "add it, or give it the name that it had when the groups were found",
        false => "the file has no header: add one, or give it only the model's columns, in their order",
    };
    let error = Error::new(format!("there is no column {}, which the model needs", lacking.join(" or ")));
    Err(error.in_file(table.path()).help(advice))
}
