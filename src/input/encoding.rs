//! Turns a file's bytes into text: chardetng guesses the encoding, and encoding_rs decodes.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use super::records::line_breaks;
use super::source::Source;
use super::{Format, how_to_set};
use crate::{Error, Result};

/// The detector reads under 10 MB a second, so it gets this much, from where the text stops being ASCII.
const DETECTED_BYTES: usize = 64 << 10;

/// The file's text, and a note if it was guessed to be anything but UTF-8.
pub fn decode(source: Source, format: &Format) -> Result<(String, Option<String>)> {
    let named = format.encoding.as_deref().map(by_name).transpose()?;
    let bom = Encoding::for_bom(source.head());
    let known = bom.map(|(encoding, _)| encoding).or(named);
    if known.is_none_or(Encoding::is_ascii_compatible) {
        check_is_text(source.head())?;
    }
    let mut bytes = source.read_all(true)?;
    bytes.drain(..bom.map_or(0, |(_, length)| length));
    let encoding = known.unwrap_or_else(|| guess(&bytes, format));
    let text = match encoding.decode_without_bom_handling_and_without_replacement(&bytes) {
        Some(Cow::Owned(text)) => text,
        Some(Cow::Borrowed(_)) => String::from_utf8(bytes).expect("only valid UTF-8 is borrowed"),
        None => return Err(malformed(&bytes, encoding)),
    };
    let is_notable = known.is_none() && encoding != UTF_8;
    Ok((text, is_notable.then(|| format!("Read as {}, judging by its bytes.", encoding.name()))))
}

fn by_name(name: &str) -> Result<&'static Encoding> {
    let usual = ["utf-8", "gbk", "big5", "shift_jis", "euc-kr", "windows-1252", "utf-16le", "utf-16be"];
    Encoding::for_label_no_replacement(name.as_bytes()).ok_or_else(|| Error::unknown("encoding", name, usual))
}

fn guess(bytes: &[u8], format: &Format) -> &'static Encoding {
    // chardetng takes two bytes before the first that is not ASCII as context.
    let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(2);
    let end = bytes.len().min(start + DETECTED_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[start..end], end == bytes.len());
    detector.guess(format.expect_chinese.then_some(b"cn"), Utf8Detection::Allow)
}

/// Any bytes are valid in some encoding, so a binary file is told by its control characters.
fn check_is_text(head: &[u8]) -> Result<()> {
    let start = &head[..head.len().min(4096)];
    let controls = start.iter().filter(|byte| matches!(byte, 0..=8 | 14..=26)).count();
    if controls > 2 && 20 * controls > start.len() {
        return Err(Error::new("this is not a text file, an .xlsx workbook or an .npy array").help(format!(
            "save it as CSV; for UTF-16 with no byte-order mark, {}",
            how_to_set(&["encoding: utf-16le"])
        )));
    }
    Ok(())
}

fn malformed(bytes: &[u8], encoding: &'static Encoding) -> Error {
    let (lossy, _) = encoding.decode_without_bom_handling(bytes);
    let valid = lossy.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
    Error::new(format!("the text is not valid {}", encoding.name()))
        .at_line(line_breaks(valid.as_bytes()) + 1)
        .help(format!("save the file as UTF-8, or {}", how_to_set(&["encoding"])))
}
