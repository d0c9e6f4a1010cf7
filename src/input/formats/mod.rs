//! The kinds of file that are read, each told by its content and not by its name.

mod archive;
mod arff;
mod companions;
mod foreign;
mod formulas;
mod guard;
mod html;
mod json;
mod libsvm;
mod mat;
mod npy;
mod parquet;
mod variables;
mod workbook;

use super::source::Source;
use super::{Format, Table, delimited, encoding};
use crate::Result;

/// Reads a file, or a member of an archive if it `is_nested`.
pub fn read(source: Source, format: &Format, is_nested: bool) -> Result<Table> {
    let head = source.head();
    foreign::refuse(head)?;
    let read = match head {
        _ if head.starts_with(npy::MAGIC) => npy::read,
        _ if mat::is_mat(head) => mat::read,
        [b'P', b'A', b'R', b'1', ..0x20, ..] => parquet::read,
        [0xD0, 0xCF, 0x11, 0xE0, ..] => {
            |bytes, format: &Format| guard::guarded(|| workbook::read_xls(bytes, format))
        }
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => {
            return match archive::open(source.read_all(false)?, format, is_nested)? {
                archive::Content::Table(table) => Ok(*table),
                archive::Content::Member(name, bytes) => {
                    let table = Source::of_bytes(bytes).and_then(|source| self::read(source, format, true));
                    let table =
                        table.map_err(|error| error.help(format!("this is about its member `{name}`")))?;
                    Ok(table.with_first_note(Some(format!("Read its member `{name}`."))))
                }
            };
        }
        _ => return read_text(source, format),
    };
    read(source.read_all(false)?, format)
}

fn read_text(source: Source, format: &Format) -> Result<Table> {
    // Markup may be written on one line, however long.
    let start = String::from_utf8_lossy(source.head());
    let has_lines = !json::is_json(&start) && !html::is_html(&start);
    let (text, note) = encoding::decode(source, format, has_lines)?;
    let table = if json::is_json(&text) {
        json::read(&text, format)
    } else if html::is_html(&text) {
        html::read(&text, format)
    } else if arff::is_arff(&text) {
        arff::read(&text, format)
    } else if format.separator.is_none() && libsvm::is_libsvm(&text) {
        libsvm::read(&text, format)
    } else {
        delimited::read(text, format)
    };
    Ok(table?.with_first_note(note))
}
