//! Text and tables for standard output: fitted to a terminal, and plain text when piped.

use std::io::IsTerminal;

use comfy_table::{
    Attribute, Cell, CellAlignment, ColumnConstraint, ContentArrangement, LineStyle, TableStyle, Width,
};

use super::Page;
use super::table::{Column, Entry, Grid};
use super::text::{columns, join_present, printable};
use crate::exhibit::Table;

/// The width of output that goes to a pipe or a file.
const PIPED_WIDTH: usize = 120;
/// The space after each column.
pub(super) const GUTTER: usize = 2;
/// Text is wrapped to no less than this.
const NARROWEST_TEXT: usize = 24;

/// How much of the screen one experiment's summary may take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Room {
    /// All of it.
    Whole,
    /// Its share beside other experiments.
    Shared,
}

impl Room {
    /// That of each of so many `experiments`.
    pub fn among(experiments: usize) -> Self {
        if experiments > 1 { Self::Shared } else { Self::Whole }
    }
}

/// The counts of the page's verdicts, and the claims that matter most. Empty if it has no claims.
pub fn verdicts(page: &Page, room: Room) -> String {
    Screen::stdout().verdicts(page, room)
}

/// A table with its title, badge and notes. One too wide for the screen comes in several blocks.
pub fn table(table: &Table) -> String {
    Screen::stdout().table(table)
}

/// Text wrapped to the screen.
pub fn paragraph(text: &str) -> String {
    Screen::stdout().wrapped(text)
}

#[derive(Clone, Copy)]
pub(super) struct Screen {
    pub width: usize,
    pub colour: bool,
}

impl Screen {
    fn stdout() -> Self {
        let no_colour = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
            || std::env::var_os("TERM").is_some_and(|value| value == "dumb");
        let width = comfy_table::Table::new().width().filter(|&width| width > 0);
        Self {
            width: width.map_or(PIPED_WIDTH, usize::from),
            colour: std::io::stdout().is_terminal() && !no_colour,
        }
    }

    pub fn table(self, table: &Table) -> String {
        let grid = Grid::new(table);
        let badge = table.heading.badge.as_ref().map(|badge| format!("[{badge}]"));
        let title = self.wrapped(&join_present(&[&table.heading.title, &badge.unwrap_or_default()], " "));
        let blocks: Vec<String> =
            self.blocks(&grid).iter().map(|block| self.block(block, grid.height)).collect();
        let mut parts = vec![title, blocks.join("\n\n")];
        parts.extend(table.notes.iter().map(|note| self.wrapped(note)));
        parts.retain(|part| !part.is_empty());
        parts.join("\n")
    }

    /// The columns in sets that fit the screen, each led by the columns that name the rows.
    fn blocks(self, grid: &Grid) -> Vec<Vec<&Column>> {
        let room = |block: &[&Column]| block.iter().map(|column| least_width(column) + GUTTER).sum::<usize>();
        let all: Vec<&Column> = grid.columns.iter().collect();
        let names_rows = |count: &usize| !all[count - 1].numeric && room(&all[..*count]) <= self.width / 2;
        let (leading, rest) = all.split_at((1..=all.len()).take_while(names_rows).last().unwrap_or(1));
        let (mut blocks, mut block) = (Vec::new(), leading.to_vec());
        for &column in rest {
            if block.len() > leading.len() && room(&block) + room(&[column]) > self.width {
                blocks.push(std::mem::replace(&mut block, leading.to_vec()));
            }
            block.push(column);
        }
        blocks.push(block);
        blocks
    }

    fn block(self, block: &[&Column], height: usize) -> String {
        let mut table = self.frame();
        table.set_header(block.iter().map(|column| bold(&column.name)));
        let parts = |entry: &Entry| (entry.value.clone(), format!("{}{}", entry.spread, entry.marks));
        let texts: Vec<Vec<String>> = block.iter().map(|column| column.padded(parts)).collect();
        for row in 0..height {
            let style =
                |column: &Column| if column.entries[row].best { bold } else { |text: &str| Cell::new(text) };
            table.add_row(block.iter().zip(&texts).map(|(column, texts)| style(column)(&texts[row])));
        }
        for (shown, column) in table.column_iter_mut().zip(block) {
            let least = u16::try_from(least_width(column) + GUTTER).unwrap_or(u16::MAX);
            shown.set_constraint(ColumnConstraint::LowerBoundary(Width::Fixed(least)));
            shown.set_cell_alignment(if column.numeric { CellAlignment::Right } else { CellAlignment::Left });
        }
        finish(table)
    }

    pub fn frame(self) -> comfy_table::Table {
        let rule = LineStyle::none().fill('─');
        let mut table = comfy_table::Table::new();
        table.load_style(TableStyle::new().header_separator(rule));
        table
            .set_content_arrangement(ContentArrangement::Dynamic)
            .set_width(self.width as u16)
            .force_no_tty();
        if self.colour {
            table.enforce_styling().style_text_only();
        }
        table
    }

    pub fn wrapped(self, text: &str) -> String {
        let mut paragraph = self.frame();
        paragraph.load_style(TableStyle::new()).add_row([printable(text)]);
        finish(paragraph)
    }
}

pub(super) fn finish(mut table: comfy_table::Table) -> String {
    for column in table.column_iter_mut() {
        column.set_padding((0, GUTTER as u16));
    }
    table.trim_fmt()
}

/// The narrowest that a column can be without breaking a number, or a word of its name.
fn least_width(column: &Column) -> usize {
    let tail = column.widest(|entry| columns(&entry.spread) + columns(&entry.marks));
    let body = column.widest(|entry| columns(&entry.value)) + tail;
    let name = column.name.split(' ').map(columns).max().unwrap_or(0).min(NARROWEST_TEXT);
    name.max(if column.numeric { body } else { body.min(NARROWEST_TEXT) })
}

pub(super) fn bold(text: &str) -> Cell {
    Cell::new(text).add_attribute(Attribute::Bold)
}
