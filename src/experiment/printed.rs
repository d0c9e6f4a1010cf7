//! A published table → one claim for each of its values.
//!
//! This works on the file's nodes, before any check, so each claim is then checked like one that was
//! written out, and an error points at the cell that it came from.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;
use serde_saphyr::Spanned;

use super::conform::property;
use super::node::{Entries, Line, Node};
use super::place::At;
use super::spec::ClaimSpec;
use crate::catalog::schema_of;
use crate::exhibit::{file_stem, from_spreadsheet_text};
use crate::input::{self, Format, Table, Tally, Text, Wanted};
use crate::stats::Published;
use crate::{Error, Result};

/// The most claims that one entry stands for.
const MOST_CLAIMS: usize = 20_000;

/// The keys whose cell in a file may list several names, with `;` between them.
const LISTS: [&str; 3] = ["metric", "beats", "cell.row"];

/// The claims that `entry`, which stands at `at`, is short for. Its files are found in `folder`.
pub(super) fn expand(entry: &Spanned<Node>, folder: &Path, at: At) -> Result<Vec<Spanned<Node>>> {
    let Node::Map(keys) = &entry.value else { return Ok(vec![entry.clone()]) };
    let without =
        |names: &[&str]| keys.iter().filter(|(key, _)| !names.contains(&&*key.value)).cloned().collect();
    let claims = if let Some(file) = find(keys, "file") {
        from_file(file, without(&["file"]), folder, at)?
    } else if let Some(values) = find(keys, "values") {
        from_values(values, keys, without(&["down", "across", "values"]), at)?
    } else {
        return Ok(vec![entry.clone()]);
    };
    Ok(claims.into_iter().map(|claim| at_span(entry, claim)).collect())
}

/// A claim for each row of a file whose columns are keys. `shared` holds for every row.
fn from_file(file: &Spanned<Node>, shared: Entries, folder: &Path, at: At) -> Result<Vec<Node>> {
    let Node::Scalar(Value::String(name)) = &file.value else {
        return Err(at.key("file").blame(Error::new("`file` takes the name of one table")));
    };
    let format = Format { header: Some(true), ..Format::default() };
    let table = input::read(&folder.join(name), &format).map_err(|error| at.key("file").blame(error))?;
    check_size(table.rows(), at.key("file"))?;
    let columns = read_keys(&table)?;
    let claim = |row: usize| {
        let line = Line { path: table.path().to_owned(), number: table.line(row) };
        let on_line = |node| at_span(file, Node::OnLine(line.clone(), Box::new(at_span(file, node))));
        let mut keys = shared.clone();
        for (name, column) in table.names().iter().zip(&columns) {
            let text = from_spreadsheet_text(column.get(row)).trim();
            for (key, node) in cell(&name.to_lowercase(), text, file) {
                set(&mut keys, &at_span(file, key), on_line(node));
            }
        }
        // A row with no id of its own gets the entry's, with its row number.
        if let Some(id) = text_of(&shared, "id").filter(|id| text_of(&keys, "id").as_ref() == Some(id)) {
            set(&mut keys, &at_span(file, "id".to_owned()), on_line(scalar(&format!("{id}-{}", row + 1))));
        }
        on_line(Node::Map(keys)).value
    };
    Ok((0..table.rows()).map(claim).collect())
}

/// The text of each column. One with any text must be named after a key, and its decimal commas become points.
fn read_keys(table: &Table) -> Result<Vec<Text>> {
    let all: Vec<usize> = (0..table.names().len()).collect();
    let read = table.take_leniently(Wanted { text: &all, numbers: &all, ..Wanted::default() })?;
    let schema = schema_of::<ClaimSpec>();
    let is_number = |cell: &str| Published::split(cell).is_ok();
    let shows_points = read.text.iter().flat_map(Text::iter).any(|it| it.starts_with("0.") && is_number(it));
    let column = |((name, text), tally): ((&String, Text), Tally)| {
        if text.values != [""] {
            let key = name.split('.').next().unwrap_or_default().to_lowercase();
            property(schema.as_value(), &key).map_err(|error| error.in_file(table.path()))?;
        }
        let has_points = text.iter().any(|cell| cell.contains('.'));
        let with_points = |cell: &str| cell.replace('.', "").replace(',', ".");
        // To the reader of tables, a cell such as `89,33±0,04` is no number at all.
        let shows_commas =
            tally.has_decimal_comma && tally.strays == 0 && (!has_points || tally.fault.is_none())
                || table.has_semicolons()
                    && !has_points
                    && text.iter().any(|cell| !is_number(cell) && is_number(&with_points(cell)));
        if shows_commas {
            return Ok(text.map(|cell| {
                Some(with_points(cell)).filter(|it| is_number(it)).unwrap_or(cell.to_owned()).into()
            }));
        }
        if table.has_semicolons()
            && !(has_points || shows_points)
            && text.iter().any(|cell| cell.contains(',') && is_number(cell))
        {
            let error = Error::new(format!("the commas in column `{name}` may mark decimals or thousands"));
            return Err(error.in_file(table.path()).help("write a decimal point, or leave the comma out"));
        }
        Ok(text)
    };
    Error::collect(table.names().iter().zip(read.text).zip(read.tallies).map(column))
}

/// The keys that one cell of a file sets. A cell under `where` may set several, as in `k=3, init=random`.
fn cell(key: &str, text: &str, file: &Spanned<Node>) -> Vec<(String, Node)> {
    let choices: Option<Vec<_>> = text.split([',', ';']).map(|choice| choice.split_once('=')).collect();
    match choices {
        _ if text.is_empty() => Vec::new(),
        Some(choices) if key == "where" => {
            choices.into_iter().map(|(key, value)| (format!("where.{}", key.trim()), scalar(value))).collect()
        }
        _ if LISTS.contains(&key) && text.contains(';') => {
            vec![(
                key.to_owned(),
                Node::List(text.split(';').map(|name| at_span(file, scalar(name))).collect()),
            )]
        }
        _ => vec![(key.to_owned(), scalar(text))],
    }
}

/// A claim for each of `values`, which are laid out as in the paper. Some cells may be blank.
fn from_values(values: &Spanned<Node>, keys: &Entries, shared: Entries, at: At) -> Result<Vec<Node>> {
    let (down, across) = Error::both(headings(keys, "down", at), headings(keys, "across", at))?;
    check_size(down.len().saturating_mul(across.len()), at.key("values"))?;
    let count = |node: &Spanned<Node>, wanted: usize, key: &str, at: At| match items(node).len() {
        found if found == wanted => Ok(()),
        found => Err(at.blame(Error::new(format!("`{key}` names {wanted}, but there are {found} here")))),
    };
    // With no `down`, the values are one row.
    let rows = if down[0].is_empty() { std::slice::from_ref(values) } else { items(values) };
    if !down[0].is_empty() {
        count(values, down.len(), "down", at.key("values"))?;
    }
    let (mut claims, mut ids) = (Vec::new(), BTreeMap::new());
    for (index, (row, left)) in rows.iter().zip(&down).enumerate() {
        count(row, across.len(), "across", at.key("values").item(index))?;
        for (value, top) in items(row).iter().zip(&across).filter(|(it, _)| !is_blank(it)) {
            let (mut claim, headings) = (shared.clone(), left.iter().chain(top));
            headings.clone().for_each(|(key, node)| set(&mut claim, key, node.clone()));
            set(&mut claim, &at_span(value, "value".to_owned()), value.clone());
            if let Some(id) = text_of(&shared, "id") {
                let words =
                    headings.filter(|(_, node)| !is_blank(node)).map(|(_, node)| file_stem(&text(node)));
                let id = [id].into_iter().chain(words).collect::<Vec<_>>().join("-");
                // Ids drop punctuation, so `k-means` and `k-means++` collide. The later one gets a number.
                let uses = ids.entry(id.clone()).and_modify(|uses| *uses += 1).or_insert(1);
                let id = if *uses > 1 { format!("{id}-{uses}") } else { id };
                set(&mut claim, &at_span(value, "id".to_owned()), at_span(value, scalar(&id)));
            }
            claims.push(Node::Map(claim));
        }
    }
    Ok(claims)
}

/// Whether a cell is `null`, or what papers print for no value.
fn is_blank(node: &Spanned<Node>) -> bool {
    ["null", "", "-", "–", "—", "n/a"].contains(&text(node).to_lowercase().trim())
}

/// For each row (`down`) or column (`across`), the keys that its claims share. If `side` is not given, there
/// is one heading with no keys.
fn headings(keys: &Entries, side: &str, at: At) -> Result<Vec<Entries>> {
    let fault = || {
        let error = Error::new(format!("`{side}` takes keys with lists of one length"));
        at.key(side).blame(error.help("write it like `{algorithm: [kmeans, pam]}`"))
    };
    let lists = match find(keys, side).map(|node| &node.value) {
        None => return Ok(vec![Entries::new()]),
        Some(Node::Map(lists)) => lists,
        Some(_) => return Err(fault()),
    };
    let count = lists.first().map_or(0, |(_, list)| items(list).len());
    if count == 0 || lists.iter().any(|(_, list)| items(list).len() != count) {
        return Err(fault());
    }
    let heading =
        |index: usize| lists.iter().map(|(key, list)| (key.clone(), items(list)[index].clone())).collect();
    Ok((0..count).map(heading).collect())
}

fn check_size(claims: usize, at: At) -> Result<()> {
    if claims <= MOST_CLAIMS {
        return Ok(());
    }
    Err(at.blame(Error::new(format!("this makes {claims} claims, and the most is {MOST_CLAIMS}"))))
}

/// Sets `key` to `value`. A dotted key such as `cell.row` sets a key of a nested map.
fn set(keys: &mut Entries, key: &Spanned<String>, mut value: Spanned<Node>) {
    let mut name = key.value.as_str();
    if let Some((outer, inner)) = name.split_once('.') {
        let mut within = match find(keys, outer).map(|node| &node.value) {
            Some(Node::Map(within)) => within.clone(),
            _ => Entries::new(),
        };
        within.retain(|(own, _)| own.value != inner);
        within.push((at_span(key, inner.to_owned()), value));
        (name, value) = (outer, at_span(key, Node::Map(within)));
    }
    keys.retain(|(own, _)| own.value != name);
    keys.push((at_span(key, name.to_owned()), value));
}

fn find<'a>(keys: &'a Entries, name: &str) -> Option<&'a Spanned<Node>> {
    keys.iter().find(|(key, _)| key.value == name).map(|(_, node)| node)
}

/// A list's items, or a lone value as the only one.
fn items(node: &Spanned<Node>) -> &[Spanned<Node>] {
    if let Node::List(items) = &node.value { items } else { std::slice::from_ref(node) }
}

fn text_of(keys: &Entries, name: &str) -> Option<String> {
    find(keys, name).map(text)
}

fn text(node: &Spanned<Node>) -> String {
    let value = node.value.to_value();
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn scalar(text: &str) -> Node {
    Node::Scalar(text.trim().into())
}

/// `value` with the span of `other`, so that errors about a generated node point at the text it came from.
fn at_span<T, U>(other: &Spanned<U>, value: T) -> Spanned<T> {
    Spanned::new(value, other.referenced, other.defined)
}
