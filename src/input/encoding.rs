//! Which encoding a text file has.
//!
//! In every ASCII-compatible encoding a separator, quote or line end is never part of another
//! character. So cells are split as bytes, and only those that are needed as text get decoded.

use std::collections::BTreeSet;
use std::ops::Range;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use super::source::Source;
use super::{Format, how_to_set, limits};
use crate::{Error, Result};

/// The detector is slow, so it sees this many bytes of the cells that are not ASCII.
const SAMPLE: usize = 8 << 10;

/// Text in an ASCII-compatible encoding.
pub struct Encoded {
    pub source: Source,
    /// Where the text starts, after any byte-order mark.
    pub start: u64,
    /// The encoding, if a byte-order mark or the user gave it.
    pub known: Option<&'static Encoding>,
}

pub fn prepare(source: Source, format: &Format) -> Result<Encoded> {
    let named = format.encoding.as_deref().map(by_name).transpose()?;
    let mark = Encoding::for_bom(&source.bytes(0..source.len().min(3))?);
    let start = mark.map_or(0, |(_, length)| length as u64);
    match mark.map(|(encoding, _)| encoding).or(named) {
        Some(encoding) if !encoding.is_ascii_compatible() => {
            limits::check_unpacked(source.len())?;
            let bytes = source.bytes(start..source.len())?;
            let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes);
            let text = text.ok_or_else(|| malformed(encoding))?.into_owned();
            Ok(Encoded { source: Source::in_memory(text.into_bytes()), start: 0, known: Some(UTF_8) })
        }
        known => Ok(Encoded { source, start, known }),
    }
}

fn by_name(name: &str) -> Result<&'static Encoding> {
    let usual = ["utf-8", "gbk", "big5", "shift_jis", "euc-kr", "windows-1252", "utf-16le", "utf-16be"];
    Encoding::for_label_no_replacement(name.as_bytes()).ok_or_else(|| Error::unknown("encoding", name, usual))
}

/// The detector's guess, from the first cells in `blocks` that are not ASCII.
///
/// Each is shown once, or a column that repeats two short words would outvote all the other text.
pub fn guess(
    source: &Source,
    blocks: impl IntoIterator<Item = Range<u64>>,
    format: &Format,
) -> Result<&'static Encoding> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let (mut room, mut shown) = (SAMPLE, BTreeSet::new());
    for block in blocks {
        let bytes = source.bytes(block)?;
        for cell in bytes.split(|byte| b",;|\t\r\n\"".contains(byte)).filter(|cell| !cell.is_ascii()) {
            let cell = &cell[..cell.len().min(room)];
            room -= cell.len();
            let is_new = shown.insert(cell.to_vec());
            if is_new {
                detector.feed(cell, false);
            }
            if room == 0 {
                break;
            } else if is_new {
                detector.feed(b"\n", false);
            }
        }
        if room == 0 {
            break;
        }
    }
    Ok(detector.guess(format.expect_chinese.then_some(b"cn"), Utf8Detection::Allow))
}

pub fn malformed(encoding: &'static Encoding) -> Error {
    Error::new(format!("the text is not valid {}", encoding.name()))
        .help(format!("save the file as UTF-8, or {}", how_to_set(&["encoding"])))
}
