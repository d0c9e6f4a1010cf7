//! The tables of a web page, from html5gum's tokens. Many systems also export these under the name .xls.

use std::collections::BTreeMap;

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use crate::Result;
use crate::input::body::{SheetRow, Value};
use crate::input::number::is_number;
use crate::input::{Format, Table, choice, counted, excerpt, limits, sheet};

/// What a cell that spans rows is taken to cost each time that it is repeated, beside its text.
const CELL_BYTES: usize = 64;

pub fn is_html(text: &str) -> bool {
    let text = text.trim_start_matches('\u{FEFF}').trim_start();
    let head = || text[..text.floor_char_boundary(256 << 10)].to_ascii_lowercase();
    text.starts_with('<') && ["<!doctype html", "<html", "<table"].iter().any(|tag| head().contains(tag))
}

pub fn read(text: &str, format: &Format) -> Result<Table> {
    let mut grids = grids(text)?;
    let names = Vec::from_iter(
        grids.iter().zip(1..).map(|(grid, number)| grid.id.clone().unwrap_or(format!("{number}"))),
    );
    let among = |test: fn(&Grid) -> bool| Vec::from_iter((0..grids.len()).filter(|&at| test(&grids[at])));
    let likely = Some(among(Grid::has_numbers)).filter(|likely| !likely.is_empty());
    let at = match &format.sheet {
        Some(asked) => choice::asked_for("sheet", asked, &names)?,
        None => {
            choice::only("sheet", &likely.unwrap_or_else(|| among(|grid| !grid.rows.is_empty())), &names)?
        }
    };
    let note = (names.len() > 1).then(|| format!("Read the page's table `{}`.", excerpt(&names[at])));
    let Grid { mut rows, head_rows, foot_rows, hidden_rows, .. } = grids.swap_remove(at);
    let is_declared = head_rows > 0 && format.header.is_none() && format.skip.is_none();
    if is_declared {
        merge_head(&mut rows, head_rows);
    }
    let format = Format {
        header: format.header.or(is_declared.then_some(true)),
        skip: format.skip.or(is_declared.then_some(0)),
        ..format.clone()
    };
    let mut table = sheet::table(rows, &foot_rows, &format)?.with_first_note(note);
    if hidden_rows > 0 {
        table.note(format!("Read {} that the page hides.", counted(hidden_rows, "row")));
    }
    Ok(table)
}

/// Makes one row of the first `count`, in which each column has its different names from the top down.
/// One text that spans the columns above others is a title.
fn merge_head(rows: &mut Vec<SheetRow>, count: usize) {
    let (number, mut names) = (rows[count - 1].number, BTreeMap::<usize, Vec<String>>::new());
    let is_title = |row: &SheetRow| {
        let texts = Vec::from_iter(row.cells.iter().map(|(_, cell)| cell.clone().into_text()));
        row.number < number && texts.len() > 1 && texts.iter().all(|text| *text == texts[0])
    };
    for (column, name) in rows.drain(..count).filter(|row| !is_title(row)).flat_map(|row| row.cells) {
        let (parts, name) = (names.entry(column).or_default(), name.into_text().into_owned());
        parts.extend((parts.last() != Some(&name)).then_some(name));
    }
    let cells = names.into_iter().map(|(column, parts)| (column, Value::Text(parts.join(" ").into())));
    rows.insert(0, SheetRow { number, cells: cells.collect() });
}

/// Every table, in the order in which they end. One inside a cell adds nothing to that cell.
fn grids(text: &str) -> Result<Vec<Grid>> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let (mut open, mut ended, mut repeated_bytes) = (Vec::<Grid>::new(), Vec::new(), 0);
    // The name of the element that hides its text, and how many of that name are open.
    let mut hidden: Option<(Vec<u8>, usize)> = None;
    for Ok(token) in Tokenizer::new_with_emitter(text, emitter) {
        match (token, &mut hidden, open.last_mut()) {
            (Token::StartTag(tag), Some((name, depth)), _) if **tag.name == **name => *depth += 1,
            (Token::EndTag(tag), Some((name, 1)), _) if **tag.name == **name => hidden = None,
            (Token::EndTag(tag), Some((name, depth)), _) if **tag.name == **name => *depth -= 1,
            (_, Some(_), _) => {}
            (Token::StartTag(tag), _, Some(_)) if hides_content(&tag) => {
                hidden = Some((tag.name.to_vec(), 1))
            }
            (Token::StartTag(tag), ..) if **tag.name == *b"table" => {
                limits::check_shape(0, open.len() + ended.len())?;
                open.push(Grid { id: attribute(&tag, "id").filter(|id| !id.is_empty()), ..Grid::default() });
            }
            (Token::StartTag(tag), _, Some(grid)) => grid.start(&tag, &mut repeated_bytes)?,
            (Token::EndTag(tag), _, Some(grid)) => match &**tag.name {
                b"table" => {
                    grid.end_row(&mut repeated_bytes)?;
                    ended.extend(open.pop());
                }
                b"td" | b"th" => grid.end_cell(),
                b"tr" => grid.end_row(&mut repeated_bytes)?,
                b"thead" | b"tbody" | b"tfoot" => grid.begin_section(Section::Body, &mut repeated_bytes)?,
                _ => {}
            },
            (Token::String(text), _, Some(Grid { cell: Some(cell), .. })) => {
                cell.add(&String::from_utf8_lossy(&text))
            }
            _ => {}
        }
    }
    if open.is_empty() {
        return Ok(ended);
    }
    Err(crate::Error::new("the page ends inside a table, so it may be cut off")
        .help("save it again, or add `</table>`"))
}

fn attribute(tag: &StartTag<()>, name: &str) -> Option<String> {
    tag.attributes.get(name.as_bytes()).map(|value| String::from_utf8_lossy(value).trim().to_owned())
}

fn is_hidden(tag: &StartTag<()>) -> bool {
    let style = attribute(tag, "style").unwrap_or_default().replace(' ', "").to_ascii_lowercase();
    attribute(tag, "hidden").is_some() || style.contains("display:none")
}

/// Whether all up to the element's end tag is no part of a cell, as a key for sorting is not. Rows and cells need
/// have no end tag, so they are judged apart.
fn hides_content(tag: &StartTag<()>) -> bool {
    match &**tag.name {
        b"script" | b"style" | b"template" | b"del" => true,
        b"span" | b"div" | b"small" | b"sup" | b"a" | b"b" | b"i" => is_hidden(tag),
        _ => false,
    }
}

#[derive(Clone, Default)]
struct Cell {
    text: String,
    /// The rows that it has yet to fill, and the columns that it takes.
    rows: usize,
    columns: usize,
}

impl Cell {
    /// Digits that markup parts, as a power, a footnote's mark or a second line, must not join into one number.
    fn add(&mut self, text: &str) {
        let is_digit = |c: char| c.is_ascii_digit();
        if text.trim_start().starts_with(is_digit) && self.text.trim_end().ends_with(is_digit) {
            self.text += " ; ";
        }
        self.text += text;
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Section {
    Head,
    #[default]
    Body,
    Foot,
}

/// A table as far as it has been read. End tags are optional, so each start also ends what came before.
#[derive(Default)]
struct Grid {
    id: Option<String>,
    rows: Vec<SheetRow>,
    /// How many of them are in `thead`.
    head_rows: usize,
    /// The numbers of the rows in `tfoot`, which sum up the others and are not kept.
    foot_rows: Vec<usize>,
    section: Section,
    /// Hidden rows are read, since a pager or a filter hides real ones, unless they are names or one remark.
    hidden_rows: usize,
    is_section_hidden: bool,
    is_row_hidden: bool,
    rows_begun: usize,
    /// The cells of this row, and those from above that reach into it, by their first columns.
    placed: BTreeMap<usize, Cell>,
    /// The next cell's column, unless that is taken. `None` between rows.
    column: Option<usize>,
    cell: Option<Cell>,
}

impl Grid {
    fn has_numbers(&self) -> bool {
        let is_numeric = |row: &&SheetRow| {
            row.cells.iter().any(|(_, cell)| matches!(cell, Value::Text(text) if is_number(text)))
        };
        self.rows.iter().filter(is_numeric).nth(1).is_some()
    }

    fn start(&mut self, tag: &StartTag<()>, repeated_bytes: &mut usize) -> Result<()> {
        match (&**tag.name, &mut self.cell) {
            (b"thead", _) => self.begin_section(Section::Head, repeated_bytes)?,
            (b"tbody", _) => {
                self.begin_section(Section::Body, repeated_bytes)?;
                self.is_section_hidden = is_hidden(tag);
            }
            (b"tfoot", _) => self.begin_section(Section::Foot, repeated_bytes)?,
            (b"tr", _) => {
                self.end_row(repeated_bytes)?;
                self.column = Some(0);
                self.is_row_hidden = self.is_section_hidden || is_hidden(tag);
            }
            (b"td" | b"th", _) if is_hidden(tag) => self.end_cell(),
            (b"td" | b"th", _) => {
                self.end_cell();
                limits::check_shape(0, *self.column.get_or_insert(0))?;
                // The bounds are the HTML standard's, in which no rows means all that follow.
                let span = |name| attribute(tag, name).and_then(|span| span.parse().ok()).unwrap_or(1);
                let rows = Some(span("rowspan")).filter(|&rows| rows > 0).unwrap_or(65_534);
                self.cell = Some(Cell { text: String::new(), rows, columns: span("colspan").clamp(1, 1000) });
            }
            (b"br" | b"p" | b"div" | b"li", Some(cell)) => cell.text += " ",
            _ => {}
        }
        Ok(())
    }

    fn begin_section(&mut self, section: Section, repeated_bytes: &mut usize) -> Result<()> {
        self.end_row(repeated_bytes)?;
        self.placed.clear();
        self.section = section;
        Ok(())
    }

    fn end_cell(&mut self) {
        let (Some(mut cell), Some(column)) = (self.cell.take(), &mut self.column) else { return };
        while let Some((first, above)) =
            self.placed.range(..=*column).next_back().filter(|(first, it)| **first + it.columns > *column)
        {
            *column = first + above.columns;
        }
        cell.text = Vec::from_iter(cell.text.trim().split_ascii_whitespace()).join(" ");
        let next = *column + cell.columns;
        self.placed.insert(std::mem::replace(column, next), cell);
    }

    /// A cell that spans rows is repeated in each. One that spans columns is repeated only among the names.
    fn end_row(&mut self, repeated_bytes: &mut usize) -> Result<()> {
        self.end_cell();
        if self.column.take().is_none() {
            return Ok(());
        }
        let mut cells = BTreeMap::new();
        for (&first, cell) in &mut self.placed {
            let columns = if self.section == Section::Head { cell.columns } else { 1 };
            cell.rows -= 1;
            *repeated_bytes += (columns - usize::from(cell.rows == 0)) * (cell.text.len() + CELL_BYTES);
            limits::check_unpacked(*repeated_bytes as u64)?;
            let text = Some(&cell.text).filter(|text| !text.is_empty());
            cells.extend(
                (first..first + columns)
                    .filter_map(|column| Some((column, Value::Text(text?.clone().into())))),
            );
        }
        self.placed.retain(|_, cell| cell.rows > 0);
        self.rows_begun += 1;
        if std::mem::take(&mut self.is_row_hidden) {
            // The first row may be a title. Above all rows there is no width to go by, but a number is no remark.
            let is_narrower = match (self.rows.first(), self.rows.last()) {
                (Some(first), Some(last)) => cells.len() < first.cells.len().max(last.cells.len()),
                _ => !cells.values().any(|cell| matches!(cell, Value::Text(text) if is_number(text))),
            };
            let is_remark = cells.len() < 2 && is_narrower;
            if is_remark || self.section != Section::Body {
                return Ok(());
            }
            self.hidden_rows += 1;
        }
        if !cells.is_empty() && self.section == Section::Foot {
            self.foot_rows.push(self.rows_begun);
        } else if !cells.is_empty() {
            self.head_rows += usize::from(self.section == Section::Head && self.head_rows == self.rows.len());
            self.rows.push(SheetRow { number: self.rows_begun, cells: cells.into_iter().collect() });
        }
        Ok(())
    }
}
