//! Users' text, made fit to show.

use unicode_width::UnicodeWidthStr;

/// `text` on one line, with nothing that could steer a terminal, reorder its neighbours or break XML.
pub fn printable(text: &str) -> String {
    let replace = |c: char| match c {
        '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => '\u{fffd}',
        _ if c.is_control() => '\u{fffd}',
        _ => c,
    };
    text.chars().map(replace).collect()
}

/// The columns that `text` takes in a fixed-width font.
pub fn columns(text: &str) -> usize {
    text.width()
}

/// The parts that are not empty, with `separator` between them.
pub fn join_present(parts: &[&str], separator: &str) -> String {
    parts.iter().copied().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(separator)
}
