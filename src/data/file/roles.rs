//! Which columns of a file are clustered on, which identifies the rows, and which holds their classes.

use std::collections::{BTreeMap, BTreeSet};

use super::categories::{Coded, likely_slip};
use super::evidence::{Evidence, Role};
use super::ids::are_distinct;
use super::labels::is_unlabelled;
use super::names::{IdName, id_name, is_label_name};
use crate::input::{Cells, Columns, Declared, Table, Tally, Text, how_to_set};
use crate::{Error, Result};

/// Trying a column as the identifier or the label takes a pass over its rows.
const MOST_TRIED: usize = 4;

/// The error for a table that only an algorithm for categories could cluster.
pub const ONLY_CATEGORIES: &str = "there is no column of measurements to cluster, only categories";

/// The columns that the user named.
pub(super) struct Asked {
    pub id: Option<usize>,
    pub label: Option<usize>,
    /// They include the `categories`, and none of those that are `describing`.
    pub columns: Option<Vec<usize>>,
    pub categories: Vec<usize>,
    /// Whether a column that evidently holds categories is clustered on.
    pub finds_categories: bool,
    /// The columns by which the groups are to be described.
    pub describing: Vec<usize>,
    /// Whether the true classes are given, in a column or in files.
    pub has_truth: bool,
}

impl Asked {
    /// The columns to read as numbers: those asked for, any whose role is open, and then the given `id`.
    pub fn candidates(&self, table: &Table) -> Vec<usize> {
        let (names, asked) = (table.names(), self.columns.clone().unwrap_or_default());
        let settled: BTreeSet<usize> = asked.iter().copied().chain(self.id).chain(self.label).collect();
        let may_have_role = |column: usize| {
            let name = &names[column];
            let is_declared = matches!(table.declared(column), Some(Declared::Classes | Declared::RowNames));
            column == 0
                || column + 1 == names.len()
                || is_declared
                || id_name(name) != IdName::No
                || is_label_name(name)
        };
        let open = (0..names.len()).filter(|column| !settled.contains(column));
        let open = open.filter(|&column| self.columns.is_none() || may_have_role(column));
        asked.into_iter().chain(open).chain(self.id).collect()
    }
}

pub(super) struct Roles {
    /// The columns to cluster on, as positions among the candidates.
    pub used: Vec<usize>,
    /// Those of them that hold categories.
    pub categories: BTreeMap<usize, Coded>,
    pub id: Option<(usize, Cells)>,
    pub label: Option<(usize, Text)>,
    pub notes: Vec<String>,
}

impl Roles {
    pub fn assign(table: &Table, asked: &Asked, candidates: &[usize], numbers: &Columns) -> Result<Self> {
        let evidence = Evidence::new(table, candidates, numbers, asked.label, asked.has_truth);
        let given = asked.columns.as_ref().map_or(0, Vec::len);
        let role = |at: usize| match at {
            _ if asked.categories.contains(&candidates[at]) => Role::Categories,
            _ if at < given => Role::Measurement,
            _ if asked.id == Some(candidates[at]) => Role::Identifier,
            _ => match evidence.role(at) {
                Role::Measurement if asked.describing.contains(&candidates[at]) => Role::Aside,
                role => role,
            },
        };
        let mut roles: Vec<Role> = (0..candidates.len()).map(role).collect();

        let mut open: Vec<(usize, Role)> = candidates.iter().copied().zip(roles.iter().copied()).collect();
        let id = id_column(table, asked, &open, &evidence)?;
        let id_at = id.as_ref().map(|(column, _)| *column);
        open.retain(|&(column, role)| role != Role::Measurement && Some(column) != id_at);
        let label = label_column(table, asked, &open, evidence.edges)?;
        let label_at = label.as_ref().map(|(column, _)| *column);

        let is_free = |&at: &usize| {
            ![id_at, label_at].contains(&Some(candidates[at])) && !asked.describing.contains(&candidates[at])
        };
        let eligible = 0..asked.columns.as_ref().map_or(candidates.len(), Vec::len);
        let eligible = Vec::from_iter(eligible.filter(is_free));
        let as_categories = |at: usize, is_given: bool| {
            let column = candidates[at];
            let may_hold_some = matches!(evidence.role(at), Role::Text | Role::Classes)
                || table.declared(column) == Some(Declared::Grades)
                || numbers.tallies[at].is_boolean && roles[at] == Role::Measurement;
            let read =
                || if is_given { Some(Coded::read(table, column)) } else { Coded::if_evident(table, column) };
            Some((at, may_hold_some.then(read)??))
        };
        let named = eligible.iter().filter(|&&at| roles[at] == Role::Categories);
        let mut categories = BTreeMap::from_iter(named.map(|&at| (at, Coded::read(table, candidates[at]))));
        if asked.finds_categories {
            categories.extend(eligible.iter().filter_map(|&at| as_categories(at, at < given)));
        }
        let is_text = |&at: &usize| at < given && numbers.tallies[at].values == 0;
        let mut measurements = eligible.iter().filter(|&&at| roles[at] == Role::Measurement);
        if categories.is_empty()
            && measurements.all(|at| is_text(at) || numbers.tallies[*at].is_boolean)
            && eligible.iter().any(|&at| numbers.tallies[at].strays > 0 && as_categories(at, false).is_some())
        {
            let error = Error::new(ONLY_CATEGORIES).in_file(table.path());
            return Err(error.help(match eligible.iter().any(|&at| numbers.tallies[at].is_boolean) {
                true => {
                    "use `kprototypes` or `distance: gower`, or name those of True and False in `columns`"
                }
                false => "use `kprototypes` or `distance: gower`, or name them in `categories`",
            }));
        }
        categories.keys().for_each(|&at| roles[at] = Role::Categories);
        let measured = Vec::from_iter(eligible.iter().copied().filter(|&at| roles[at] == Role::Measurement));
        let is_used = |&at: &usize| matches!(roles[at], Role::Measurement | Role::Categories);
        let used = Vec::from_iter(eligible.iter().copied().filter(is_used));
        check_measurements(table, candidates, numbers, &measured, asked.columns.is_none())?;
        if let Some((&at, _)) = categories.iter().find(|(_, coded)| coded.names.is_empty()) {
            return Err(empty_column(table, candidates[at]));
        }
        let left_out = eligible.iter().filter(|at| !is_used(at)).map(|&at| (candidates[at], roles[at]));
        let open = Vec::from_iter(left_out);

        let inferred = |found: Option<usize>, given: Option<usize>, role: &str| {
            let column = found.filter(|_| given.is_none())?;
            Some(format!("`{}` {role}, and is not clustered on.", table.names()[column]))
        };
        let mut notes = Vec::from_iter(inferred(id_at, asked.id, "identifies the rows"));
        notes.extend(inferred(label_at, asked.label, "holds the true classes"));
        let say = |what: &str, columns: &[usize]| {
            (!columns.is_empty()).then(|| format!("{what}: {}.", listed(table, columns)))
        };
        notes.extend(say("Read as categories", &Vec::from_iter(categories.keys().map(|&at| candidates[at]))));
        notes.extend(
            categories
                .iter()
                .filter_map(|(&at, coded)| likely_slip(&table.names()[candidates[at]], &coded.names)),
        );
        notes.extend(say("Kept to describe the groups, and not clustered on", &asked.describing));
        notes.extend(left_out_notes(table, &open, asked.finds_categories));
        if id.is_none() && open.iter().any(|&(_, role)| role == Role::Identifier) {
            notes.push(
                "No identifier differs in every row, so the rows go by their numbers from 1.".to_owned(),
            );
        }
        if used.is_empty() {
            return Err(no_measurements(table, &notes));
        }
        let spelling = |spelling: &str, has_it: fn(&Tally) -> bool| {
            let columns = Vec::from_iter(
                measured.iter().filter(|&&at| has_it(&numbers.tallies[at])).map(|&at| candidates[at]),
            );
            (!columns.is_empty()).then(|| format!("Read {spelling} in {}.", listed(table, &columns)))
        };
        notes.extend(spelling("True and False as 1 and 0", |tally| tally.is_boolean));
        notes.extend(spelling("decimal commas", |tally| tally.has_decimal_comma));
        notes.extend(spelling("the accounting format's `-` as 0", |tally| tally.has_zero_dash));
        Ok(Self { used, categories, id, label, notes })
    }
}

fn no_measurements(table: &Table, notes: &[String]) -> Error {
    let advice = match table.names().len() {
        1 => format!("If there are several columns, {}", how_to_set(&["separator"])),
        _ => "Name any that are measurements in `columns` or `--columns`".to_owned(),
    };
    let error = Error::new("there is no column of measurements to cluster").in_file(table.path());
    error.help(format!("{} {advice}", notes.join(" ")).trim_start())
}

fn empty_column(table: &Table, column: usize) -> Error {
    table.fault(0, column, "has no value, here or below").help("leave it out of `columns` or `--columns`")
}

fn check_measurements(
    table: &Table,
    candidates: &[usize],
    numbers: &Columns,
    used: &[usize],
    is_inferred: bool,
) -> Result<()> {
    const MOST_FAULTS: usize = 5;
    let fault = |&at: &usize| {
        let tally = &numbers.tallies[at];
        let empty = || empty_column(table, candidates[at]);
        let fault = tally
            .stray
            .clone()
            .or_else(|| tally.fault.clone())
            .or_else(|| (tally.values == 0).then(empty))?;
        Some(if is_inferred {
            fault.help("to do without this column, name the others in `columns` or `--columns`")
        } else if tally.values == 0 && tally.strays > 0 {
            fault.help("if it holds categories, use `kprototypes` or `distance: gower`")
        } else {
            fault
        })
    };
    Error::gather(used.iter().filter_map(fault).take(MOST_FAULTS))
}

/// The column asked for, or else the likeliest identifier in which every row differs.
fn id_column(
    table: &Table,
    asked: &Asked,
    roles: &[(usize, Role)],
    evidence: &Evidence,
) -> Result<Option<(usize, Cells)>> {
    let rank = |&(column, role): &(usize, Role)| match role {
        _ if asked.id.is_some_and(|id| id != column) => None,
        Role::Identifier => Some((0, column)),
        Role::Text
            if column == 0
                || evidence.holds_row_names(column)
                || id_name(&table.names()[column]) != IdName::No =>
        {
            Some((1, column))
        }
        Role::RowNumber => Some((2, column)),
        _ => None,
    };
    let ranked: BTreeSet<(u8, usize)> = roles.iter().filter_map(rank).collect();
    for (_, column) in ranked.into_iter().take(MOST_TRIED) {
        let ids = table.cells(column);
        if asked.id.is_some() || are_distinct(&ids) {
            return Ok(Some((column, ids)));
        }
    }
    Ok(None)
}

/// The column asked for, or else the one evident column of classes, if no row lacks its class.
fn label_column(
    table: &Table,
    asked: &Asked,
    open: &[(usize, Role)],
    edges: [Option<usize>; 2],
) -> Result<Option<(usize, Text)>> {
    if asked.has_truth {
        return Ok(asked.label.map(|column| (column, table.text(column))));
    }
    let last = table.names().len() - 1;
    let is_named = |column: usize| {
        table.declared(column) == Some(Declared::Classes) || is_label_name(&table.names()[column])
    };
    let rank = |&(column, role): &(usize, Role)| match role {
        // Beside a class, `cluster` is what some program found.
        Role::Classes | Role::Text if is_named(column) => {
            Some((u8::from(table.names()[column].eq_ignore_ascii_case("cluster")), last - column))
        }
        Role::Classes if table.declared(column) != Some(Declared::Nominal) || column == last => {
            Some((2, last - column))
        }
        Role::Text if !table.is_named(column) && edges.contains(&Some(column)) => Some((3, last - column)),
        _ => None,
    };
    let ranked: BTreeSet<(u8, usize)> = open.iter().filter_map(rank).collect();
    for column in ranked.into_iter().map(|(_, from_end)| last - from_end).take(MOST_TRIED) {
        let text = table.text(column);
        let most = if is_named(column) { table.rows() - 1 } else { table.rows() / 2 };
        if (2..=most).contains(&text.values.len())
            && !text.values.iter().any(|label| is_unlabelled(table, column, label))
        {
            return Ok(Some((column, text)));
        }
    }
    Ok(None)
}

fn left_out_notes(table: &Table, columns: &[(usize, Role)], finds_categories: bool) -> Vec<String> {
    let mut by_reason: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for &(column, role) in columns {
        let reason = match role {
            Role::Measurement | Role::Categories => continue,
            Role::Text | Role::Classes if finds_categories => {
                "dates, free text, or too varied or empty for categories"
            }
            Role::Empty if !table.is_named(column) => continue,
            Role::Empty | Role::Sparse => "mostly or wholly empty",
            Role::Text => "text",
            Role::Dates => "dates",
            Role::Identifier => "identifiers",
            Role::RowNumber => "row numbers",
            Role::Classes => "categories",
            Role::Bookkeeping => "the survey tool's own",
            Role::Aside => "no part of the measurements",
        };
        by_reason.entry(reason).or_default().push(column);
    }
    by_reason
        .iter()
        .map(|(reason, columns)| format!("Left out as {reason}: {}.", listed(table, columns)))
        .collect()
}

fn listed(table: &Table, columns: &[usize]) -> String {
    const MOST_NAMED: usize = 50;
    let named = columns.iter().take(MOST_NAMED).map(|&column| format!("`{}`", table.names()[column]));
    let more = (columns.len() > MOST_NAMED).then(|| format!("and {} more", columns.len() - MOST_NAMED));
    Vec::from_iter(named.chain(more)).join(", ")
}
