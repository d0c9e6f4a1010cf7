//! Records in JSON: an array of them, one on each line, or the array in an object such as an API returns.

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use serde_json::Deserializer;
use serde_json::value::RawValue;

use crate::input::body::{Body, SheetRow, Value};
use crate::input::preamble::{Declared, Heading, Preamble};
use crate::input::records::trim;
use crate::input::{Format, Table, choice, excerpt, limits, sheet};
use crate::{Error, Result};

/// How far objects and arrays are followed inside a record. Deeper ones are kept as text.
const DEEPEST: usize = 4;
const AS_RECORDS: &str = "save a list of records, as pandas does with `to_json(path, orient=\"records\")`";

type Object<'a> = IndexMap<String, &'a RawValue, RandomState>;

/// A header such as `[a],[b]` starts with a bracket too, but a list of labels has only one.
pub fn is_json(text: &str) -> bool {
    let text = text.trim_start_matches('\u{FEFF}');
    let mut marks = text.bytes().filter(|byte| !byte.is_ascii_whitespace());
    match (marks.next(), marks.next()) {
        (Some(b'{'), Some(b'"' | b'}')) | (Some(b'['), Some(b'{' | b'[')) => true,
        (Some(b'['), _) => {
            Deserializer::from_str(text).into_iter::<&RawValue>().take(2).all(|value| value.is_ok())
        }
        _ => false,
    }
}

pub fn read(text: &str, format: &Format) -> Result<Table> {
    limits::check_json_values(memchr::memchr_iter(b',', text.as_bytes()).count())?;
    let values =
        Deserializer::from_str(text).into_iter().collect::<Result<Vec<&RawValue>, _>>().map_err(invalid)?;
    let (mut records, mut note, mut index) = (Vec::new(), None, Vec::new());
    // Each line is a record, unless it is a page of them.
    for &value in &values {
        if value.get().starts_with('{') && (values.len() == 1 || format.variable.is_some()) {
            let (name, list, keys) = inner_records(value, format)?;
            (note, index) = (Some(format!("Read the records under `{}`.", excerpt(&name))), keys);
            records.extend(parse::<Vec<&RawValue>>(list)?);
        } else if values.len() == 1 || holds_objects(value) {
            records.extend(parse::<Vec<&RawValue>>(value)?);
        } else {
            records.push(value);
        }
    }
    let mut cells = Flattener::default();
    let rows = records.iter().zip(1..).map(|(record, number)| cells.row(record, number, records.len()));
    let mut rows: Vec<SheetRow> = rows.collect::<Result<_>>()?;
    let objects = records.iter().filter(|record| record.get().starts_with('{')).count();
    let table = if objects == records.len() {
        let declared = |name: &String| {
            if index.contains(name) {
                Some(Declared::RowNames)
            } else {
                cells.is_in_ragged_list(name).then_some(Declared::Aside)
            }
        };
        let headings = cells.names.iter().map(|name| Heading::new(name, declared(name))).collect();
        Table::new(Preamble { headings, has_header: true, ..Preamble::default() }, Body::Sheet(rows), format)
    } else if objects == 0 {
        // Arrays have no names, unless the first holds them. A null is a missing value, and no empty row.
        rows.iter_mut()
            .filter(|row| row.cells.is_empty())
            .for_each(|row| row.cells.push((0, Value::Text("null".into()))));
        sheet::table(rows, &[], format)
    } else {
        Err(Error::new("some of the records are objects, and some are not").help(AS_RECORDS))
    };
    Ok(table?.with_first_note(note))
}

fn holds_objects(value: &RawValue) -> bool {
    value.get().strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'))
}

/// The array under the key that is asked for, or else the only array of objects: its name, itself, and its index.
fn inner_records<'a>(object: &'a RawValue, format: &Format) -> Result<(String, &'a RawValue, Vec<String>)> {
    let mut arrays = Object::default();
    add_arrays(object, "", 0, &mut arrays)?;
    // pandas' `orient="table"` describes its records in a schema.
    let index = arrays.get("schema.primaryKey").and_then(|keys| parse(keys).ok()).unwrap_or_default();
    arrays.retain(|name, _| !name.starts_with("schema."));
    let names = Vec::from_iter(arrays.keys().cloned());
    // Beside an array of rows, the objects may only describe its columns.
    let holds_rows = |at: usize| arrays[at].get()[1..].trim_start().starts_with('[');
    let likely = Vec::from_iter((0..names.len()).filter(|&at| holds_objects(arrays[at]) || holds_rows(at)));
    let at = match &format.variable {
        Some(asked) => choice::asked_for("variable", asked, &names)?,
        None if likely.iter().all(|&at| holds_rows(at)) => {
            return Err(Error::new("this JSON holds no list of records").help(AS_RECORDS));
        }
        None => choice::only("variable", &likely, &names)?,
    };
    Ok((names[at].clone(), arrays[at], index))
}

fn add_arrays<'a>(object: &'a RawValue, path: &str, depth: usize, arrays: &mut Object<'a>) -> Result<()> {
    for (key, value) in parse::<Object>(object)? {
        match value.get().as_bytes()[0] {
            b'[' => _ = arrays.insert(format!("{path}{key}"), value),
            b'{' if depth < DEEPEST => {
                add_arrays(value, &format!("{path}{}.", excerpt(&key)), depth + 1, arrays)?
            }
            _ => {}
        }
    }
    Ok(())
}

/// Gives each value in a record a column, named by the path to it: `address.city`, or `embedding.3`.
#[derive(Default)]
struct Flattener {
    names: IndexSet<String, RandomState>,
    /// The length of the lists at each path, unless they differ.
    lengths: HashMap<String, Option<usize>>,
    name_bytes: u64,
    path: String,
    cells: Vec<(usize, Value<'static>)>,
}

impl Flattener {
    fn row(&mut self, record: &RawValue, number: usize, rows: usize) -> Result<SheetRow> {
        self.add(record, 0, rows)?;
        let mut cells = Vec::from_iter(self.cells.drain(..));
        cells.sort_by_key(|(column, _)| *column);
        if let Some(pair) = cells.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            let error = Error::new(format!(
                "two values of this record are called `{}`",
                excerpt(&self.names[pair[0].0])
            ));
            return Err(error.at_line(number).help("rename one of their keys"));
        }
        Ok(SheetRow { number, cells })
    }

    /// Whether a column is a place in lists that differ in length, so that its values have nothing in common.
    fn is_in_ragged_list(&self, name: &str) -> bool {
        name.rmatch_indices('.').take(DEEPEST).any(|(end, _)| self.lengths.get(&name[..end]) == Some(&None))
    }

    fn add(&mut self, value: &RawValue, depth: usize, rows: usize) -> Result<()> {
        let text = value.get();
        let inner: Vec<(String, &RawValue)> = match text.as_bytes()[0] {
            b'{' if depth < DEEPEST => parse::<Object>(value)?.into_iter().collect(),
            b'[' if depth < DEEPEST && !holds_objects(value) => {
                let items: Vec<&RawValue> = parse(value)?;
                limits::check_shape(0, items.len())?;
                if !items.is_empty() {
                    let length = self.lengths.entry(self.path.clone()).or_insert(Some(items.len()));
                    length.take_if(|length| *length != items.len());
                }
                (1_usize..).map(|place| place.to_string()).zip(items).collect()
            }
            _ => return self.add_cell(value, rows),
        };
        let length = self.path.len();
        for (key, value) in inner {
            self.path.extend([if depth > 0 { "." } else { "" }, &key]);
            self.add(value, depth + 1, rows)?;
            self.path.truncate(length);
        }
        Ok(())
    }

    fn add_cell(&mut self, value: &RawValue, rows: usize) -> Result<()> {
        let column = match self.names.get_index_of(&self.path) {
            Some(column) => column,
            None => {
                // A long key is repeated in the name of everything under it.
                self.name_bytes += self.path.len() as u64;
                limits::check_line(self.name_bytes as usize)?;
                limits::check_shape(rows, self.names.len() + 1)?;
                self.names.insert_full(self.path.clone()).0
            }
        };
        let cell = match value.get() {
            "null" => return Ok(()),
            "true" | "false" => Value::Bool(value.get() == "true"),
            text if text.starts_with('"') => Value::Text(trim(&parse::<String>(value)?).to_owned().into()),
            // A float would round a long identifier.
            text => match fast_float2::parse(text) {
                Ok(number) if text.len() <= 15 || text.contains(['.', 'e', 'E']) => Value::Number(number),
                _ => Value::Text(text.to_owned().into()),
            },
        };
        self.cells.push((column, cell));
        Ok(())
    }
}

fn parse<'a, T: serde::Deserialize<'a>>(value: &'a RawValue) -> Result<T> {
    serde_json::from_str(value.get()).map_err(invalid)
}

fn invalid(cause: serde_json::Error) -> Error {
    Error::new(format!("this is not valid JSON: {cause}"))
        .help("correct it there; a missing value is `null`, and not `NaN`")
}
