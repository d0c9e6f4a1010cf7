//! Measures text in the embedded font, and fits it to a width.

use std::sync::LazyLock;

use ttf_parser::Face;

use crate::report::text::printable;

/// The embedded font, then what a viewer without it may use. None of these is much wider.
pub const FAMILIES: &str = "DejaVu Sans, Verdana, sans-serif";

pub const TITLE: Font = Font { size: 15.0 };
pub const BODY: Font = Font { size: 12.0 };
pub const SMALL: Font = Font { size: 11.0 };
pub const TINY: Font = Font { size: 9.0 };

static FACE: LazyLock<Face> =
    LazyLock::new(|| Face::parse(dejavu::sans::regular(), 0).expect("the embedded font is valid"));

/// The embedded font at one size.
#[derive(Clone, Copy)]
pub struct Font {
    pub size: f64,
}

impl Font {
    /// The distance from one line to the next.
    pub fn line_height(self) -> f64 {
        (self.size * 1.25).round()
    }

    pub fn height(self, lines: &[String]) -> f64 {
        self.line_height() * lines.len() as f64
    }

    pub fn width(self, text: &str) -> f64 {
        text.chars().map(|c| self.advance(c)).sum()
    }

    pub fn widest<'a>(self, texts: impl IntoIterator<Item = &'a String>) -> f64 {
        texts.into_iter().map(|text| self.width(text)).fold(0.0, f64::max)
    }

    /// A character that the font lacks is taken to be a full square, as in Chinese.
    fn advance(self, c: char) -> f64 {
        let units = FACE.glyph_index(c).and_then(|glyph| FACE.glyph_hor_advance(glyph));
        self.size * units.map_or(1.0, |units| f64::from(units) / f64::from(FACE.units_per_em()))
    }

    /// The narrowest that `text` can be wrapped without splitting a word.
    pub fn longest_word(self, text: &str) -> f64 {
        text.split_inclusive(ends_word).map(|word| self.width(word.trim_end())).fold(0.0, f64::max)
    }

    /// `text` on one line. If too long it loses its middle, since similar names tend to differ at the end.
    pub fn elide(self, text: &str, width: f64) -> String {
        let text = printable(text.trim());
        if self.width(&text) <= width {
            return text;
        }
        let half = (width - self.advance('…')) / 2.0;
        let (head, tail) = (self.fitting(text.chars(), half), self.fitting(text.chars().rev(), half));
        format!("{}…{}", &text[..head], &text[text.len() - tail..])
    }

    /// `text` on at most `most` lines of this width. The last is elided if the rest does not fit.
    pub fn wrap(self, text: &str, width: f64, most: usize) -> Vec<String> {
        let text = printable(text);
        let (mut lines, mut rest) = (Vec::new(), text.trim());
        while lines.len() + 1 < most {
            let fits = self.fitting(rest.chars(), width);
            if fits == 0 || fits == rest.len() {
                break;
            }
            let last_break = rest[..fits].trim_end_matches(|c| !ends_word(c)).len();
            let end = if last_break == 0 || rest[fits..].starts_with(' ') { fits } else { last_break };
            lines.push(rest[..end].trim_end().to_owned());
            rest = rest[end..].trim_start();
        }
        lines.extend((!rest.is_empty()).then(|| self.elide(rest, width)));
        lines
    }

    /// The length in bytes of the longest prefix of `chars` that fits in `room`.
    fn fitting(self, chars: impl Iterator<Item = char>, mut room: f64) -> usize {
        let fits = |&c: &char| {
            room -= self.advance(c);
            room >= -1e-6
        };
        chars.take_while(fits).map(char::len_utf8).sum()
    }
}

fn ends_word(c: char) -> bool {
    matches!(c, ' ' | '-' | '_' | '/' | '\u{3000}'..='\u{9fff}')
}
