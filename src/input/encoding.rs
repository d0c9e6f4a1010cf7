//! Turns a file's bytes into text: chardetng guesses the encoding, and encoding_rs decodes.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use indexmap::IndexMap;

use super::records::line_breaks;
use super::source::Source;
use super::{Format, how_to_set};
use crate::{Error, Result};

/// The detector reads under 10 MB a second, so it gets no more than the distinct ones among so many words, and so many bytes.
const DETECTED_WORDS: usize = 2000;
const DETECTED_BYTES: usize = 64 << 10;

/// The file's text, and a note if it was guessed to be anything but UTF-8.
pub fn decode(source: Source, format: &Format, has_lines: bool) -> Result<(String, Option<String>)> {
    let named = format.encoding.as_deref().map(by_name).transpose()?;
    let bom = Encoding::for_bom(source.head());
    let known = bom.map(|(encoding, _)| encoding).or(named);
    if known.is_none_or(Encoding::is_ascii_compatible) {
        check_is_text(source.head())?;
    }
    let mut bytes = source.read_all(has_lines)?;
    bytes.drain(..bom.map_or(0, |(_, length)| length));
    // Valid UTF-8 is kept as it is, with no copy.
    if known.is_none_or(|encoding| encoding == UTF_8) {
        match String::from_utf8(bytes) {
            Ok(text) => return Ok((text, None)),
            Err(invalid) => bytes = invalid.into_bytes(),
        }
    }
    let encoding = known.unwrap_or_else(|| guess(&bytes, format));
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes);
    let note = known.is_none().then(|| format!("Read as {}, judging by its bytes.", encoding.name()));
    Ok((text.ok_or_else(|| malformed(&bytes, encoding))?.into_owned(), note))
}

fn by_name(name: &str) -> Result<&'static Encoding> {
    let usual = ["utf-8", "gbk", "big5", "shift_jis", "euc-kr", "windows-1252", "utf-16le", "utf-16be"];
    Encoding::for_label_no_replacement(name.as_bytes()).ok_or_else(|| Error::unknown("encoding", name, usual))
}

/// chardetng expects prose. In a table one repeated word, such as 男, would outvote all the rest, so it is given
/// each word once, whatever digits go with it. No encoding has these marks inside a character.
fn guess(bytes: &[u8], format: &Format) -> &'static Encoding {
    let words = bytes.split(|byte| b",; \t\r\n\"".contains(byte)).filter(|word| !word.is_ascii());
    let letters = |word: &[u8]| Vec::from_iter(word.iter().copied().filter(|byte| !byte.is_ascii()));
    let distinct: IndexMap<_, _> = words.take(DETECTED_WORDS).map(|word| (letters(word), word)).collect();
    let text = Vec::from_iter(distinct.into_values()).join(&b'\n');
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&text[..text.len().min(DETECTED_BYTES)], text.len() <= DETECTED_BYTES);
    detector.guess(format.expect_chinese.then_some(b"cn"), Utf8Detection::Allow)
}

/// Any bytes are valid in some encoding, so a binary file is told by its control characters.
fn check_is_text(head: &[u8]) -> Result<()> {
    let start = &head[..head.len().min(4096)];
    let controls = start.iter().filter(|byte| matches!(byte, 0..=8 | 14..=26)).count();
    if controls > 2 && 20 * controls > start.len() {
        return Err(Error::new("this is not a text file, nor any other kind that is read").help(format!(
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
        .help(format!(
            "correct or delete that line; if the file is in another encoding, {}",
            how_to_set(&["encoding"])
        ))
}
