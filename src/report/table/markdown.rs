//! A table as GitHub-flavoured Markdown, aligned so that the source reads well too.

use super::{Column, Grid};
use crate::exhibit::{Heading, Table};
use crate::report::text::{columns, join_present, printable};

/// A table as Markdown, with its title, badge, caption and notes.
pub fn markdown(table: &Table) -> String {
    let grid = Grid::new(table);
    let columns: Vec<Vec<String>> = grid.columns.iter().map(lines).collect();
    let line = |index: usize| {
        let cells: Vec<&str> = columns.iter().map(|lines| lines[index].as_str()).collect();
        format!("| {} |", cells.join(" | "))
    };
    let body = (0..grid.height + 2).map(line).collect::<Vec<_>>().join("\n");
    let mut blocks = vec![title(&table.heading), paragraph(&table.heading.caption), body];
    blocks.extend(table.notes.iter().map(|note| paragraph(note)));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

fn title(heading: &Heading) -> String {
    let title = paragraph(&heading.title);
    let bold = if title.is_empty() { title } else { format!("**{title}**") };
    let badge = heading.badge.as_ref().map(|badge| format!("({})", escape(badge)));
    join_present(&[&bold, &badge.unwrap_or_default()], " ")
}

/// A column's header, rule and cells, all of one width.
fn lines(column: &Column) -> Vec<String> {
    const WIDEST_PADDED: usize = 60;
    let mut lines = column.padded(|entry| {
        let bold = if entry.best { "**" } else { "" };
        (format!("{bold}{}", escape(&entry.value)), format!("{}{bold}{}", entry.spread, spaced(&entry.marks)))
    });
    lines.insert(0, escape(&column.name));
    let width = lines.iter().map(|line| columns(line)).max().unwrap_or(0).clamp(3, WIDEST_PADDED);
    for line in &mut lines {
        let padding = " ".repeat(width.saturating_sub(columns(line)));
        line.insert_str(if column.numeric { 0 } else { line.len() }, &padding);
    }
    let rule = "-".repeat(width - 1);
    lines.insert(1, if column.numeric { format!("{rule}:") } else { format!(":{rule}") });
    lines
}

/// Bold that ends in `%` closes only before a space or punctuation, and a mark may be a letter.
fn spaced(marks: &str) -> String {
    if marks.is_empty() { String::new() } else { format!(" {}", escape(marks)) }
}

/// Text at the start of a line, where it could also open a list or a heading.
pub fn paragraph(text: &str) -> String {
    let mut text = escape(text.trim());
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let openers: &[char] = if digits == 0 { &['-', '+', '=', '#'] } else { &['.', ')'] };
    if text[digits..].starts_with(openers) {
        text.insert(digits, '\\');
    }
    text
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in printable(text).chars() {
        match c {
            // Not every dialect honours a backslash before these.
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}
