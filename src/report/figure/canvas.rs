//! Shapes and text as SVG elements. maud writes them, and escapes whatever text they hold.

use std::fmt;

use indexmap::IndexSet;
use maud::{Markup, html};

use super::font::Font;

/// A colour as `0xRRGGBB`.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Colour(pub u32);

impl fmt::Display for Colour {
    /// In capitals, which is how the report's style sheet matches the colours that it swaps.
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "#{:06X}", self.0)
    }
}

// The report's style sheet swaps these four in dark mode.
pub const PAPER: Colour = Colour(0xffffff);
pub const INK: Colour = Colour(0x1f2328);
pub const MUTED: Colour = Colour(0x59636e);
pub const GRID: Colour = Colour(0xe3e6ea);

/// (x, y), with y downward.
pub type Point = (f64, f64);

/// The lengths of a dash and of the gap after it.
pub type Dash = (f64, f64);

#[derive(Clone, Copy)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    pub fn between(a: Point, b: Point) -> Self {
        Self { left: a.0.min(b.0), top: a.1.min(b.1), right: a.0.max(b.0), bottom: a.1.max(b.1) }
    }

    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn height(self) -> f64 {
        self.bottom - self.top
    }

    pub fn centre(self) -> Point {
        ((self.left + self.right) / 2.0, (self.top + self.bottom) / 2.0)
    }

    fn corners(self) -> [Point; 4] {
        [(self.left, self.top), (self.right, self.top), (self.right, self.bottom), (self.left, self.bottom)]
    }
}

/// Which part of a text is anchored at its point. The last two are rotated to read upward.
#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Centre,
    Right,
    UpwardCentre,
    UpwardEnd,
}

impl Align {
    fn is_upward(self) -> bool {
        matches!(self, Self::UpwardCentre | Self::UpwardEnd)
    }
}

/// What has been drawn so far. It has no size: the figure's height is known only at the end.
#[derive(Default)]
pub struct Canvas {
    pub elements: Vec<Markup>,
    pub footnotes: IndexSet<String>,
}

impl Canvas {
    /// Adds a footnote to the figure, unless it already has that one.
    pub fn note(&mut self, note: impl Into<String>) {
        self.footnotes.insert(note.into());
    }

    pub fn line(&mut self, points: &[Point], colour: Colour, width: f64) {
        self.elements.push(html! {
            polyline points=(list(points)) fill="none" stroke=(colour) stroke-width=(width) {}
        });
    }

    pub fn dashed(&mut self, ends: [Point; 2], colour: Colour, width: f64, (dash, gap): Dash) {
        self.elements.push(html! {
            polyline points=(list(&ends)) stroke=(colour) stroke-width=(width)
                stroke-dasharray={ (dash) " " (gap) } {}
        });
    }

    pub fn polygon(&mut self, points: &[Point], colour: Colour, opacity: f64) {
        // With the attribute `opacity`, a renderer would give every shape a layer of its own.
        self.elements.push(html! { polygon points=(list(points)) fill=(colour) fill-opacity=(opacity) {} });
    }

    pub fn fill(&mut self, rect: Rect, colour: Colour, opacity: f64) {
        self.polygon(&rect.corners(), colour, opacity);
    }

    pub fn outline(&mut self, rect: Rect, colour: Colour, width: f64) {
        self.elements.push(html! {
            polygon points=(list(&rect.corners())) fill="none" stroke=(colour) stroke-width=(width) {}
        });
    }

    pub fn disc(&mut self, (x, y): Point, radius: f64, colour: Colour, opacity: f64) {
        self.elements.push(html! {
            circle cx=(rounded(x)) cy=(rounded(y)) r=(radius) fill=(colour) fill-opacity=(opacity) {}
        });
    }

    /// One line of printable text, centred vertically on the point.
    pub fn text(&mut self, text: &str, (x, y): Point, align: Align, font: Font, colour: Colour) {
        let anchor = match align {
            Align::Left => "start",
            Align::Centre | Align::UpwardCentre => "middle",
            Align::Right | Align::UpwardEnd => "end",
        };
        // SVG places text by its baseline, which is about this far below the middle of a digit.
        let (x, y, baseline) = (rounded(x), rounded(y), rounded(y + 0.355 * font.size));
        let rotation = align.is_upward().then(|| format!("rotate(-90 {x} {y})"));
        self.elements.push(html! {
            text x=(x) y=(baseline) text-anchor=(anchor) font-size=(font.size) fill=(colour)
                transform=[rotation] { (text) }
        });
    }

    /// Lines of text, stacked downward from the point, or rightward if rotated. Returns the room taken.
    pub fn lines(&mut self, lines: &[String], at: Point, align: Align, font: Font, colour: Colour) -> f64 {
        for (index, line) in lines.iter().enumerate() {
            let offset = (index as f64 + 0.5) * font.line_height();
            let point = if align.is_upward() { (at.0 + offset, at.1) } else { (at.0, at.1 + offset) };
            self.text(line, point, align, font, colour);
        }
        font.height(lines)
    }
}

/// To a tenth of a pixel, which keeps files small. The cast turns NaN, which SVG forbids, into 0.
fn rounded(length: f64) -> f64 {
    f64::from((length * 10.0).round() as i32) / 10.0
}

/// The value of a `points` attribute.
fn list(points: &[Point]) -> String {
    points.iter().map(|&(x, y)| format!("{},{}", rounded(x), rounded(y))).collect::<Vec<_>>().join(" ")
}
