//! Shapes and text, drawn by plotters as SVG elements.

use plotters::coord::Shift;
use plotters::element::{DashedPathElement, Drawable, PointCollection};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::font::Font;

/// plotters has whole coordinates only, so it draws this much larger and the view box scales it back.
pub const SUBPIXELS: f64 = 10.0;

// The report's style sheet swaps these four in dark mode.
pub const PAPER: RGBColor = RGBColor(0xff, 0xff, 0xff);
pub const INK: RGBColor = RGBColor(0x1f, 0x23, 0x28);
pub const MUTED: RGBColor = RGBColor(0x59, 0x63, 0x6e);
pub const GRID: RGBColor = RGBColor(0xe3, 0xe6, 0xea);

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
}

/// Which part of a text stands at its point. The last two read upward.
#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Centre,
    Right,
    UpwardCentre,
    UpwardEnd,
}

/// A surface with no bottom edge, and the footnotes that drawing on it has called for.
pub struct Canvas<'a> {
    area: DrawingArea<SVGBackend<'a>, Shift>,
    notes: Vec<String>,
}

impl Canvas<'_> {
    /// The SVG elements that `draw` makes, with what it returns.
    pub fn record<T>(draw: impl FnOnce(&mut Canvas) -> T) -> (String, T) {
        const BOUNDLESS: u32 = 1 << 30;
        let mut document = String::new();
        let area = SVGBackend::with_string(&mut document, (BOUNDLESS, BOUNDLESS)).into_drawing_area();
        let result = draw(&mut Canvas { area, notes: Vec::new() });
        let elements =
            document.split_once('>').map_or("", |(_, rest)| rest).trim_end().trim_end_matches("</svg>");
        // Quotes in users' text are escaped, so only attributes match. `opacity` would cost a layer a shape.
        let elements = elements.replace(" opacity=\"1\"", "").replace(" opacity=\"", " fill-opacity=\"");
        (elements.replace(" font-family=\"sans-serif\"", ""), result)
    }

    /// Asks for a footnote under the figure, once.
    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notes)
    }

    pub fn line(&self, points: &[Point], colour: RGBColor, width: f64) {
        self.draw(&PathElement::new(path(points), stroke(colour, width)));
    }

    pub fn dashed(&self, ends: [Point; 2], colour: RGBColor, width: f64, (dash, gap): Dash) {
        self.draw(&DashedPathElement::new(path(&ends), fine(dash), fine(gap), stroke(colour, width)));
    }

    pub fn polygon(&self, points: &[Point], colour: RGBColor, opacity: f64) {
        self.draw(&Polygon::new(path(points), colour.mix(opacity).filled()));
    }

    pub fn fill(&self, rect: Rect, colour: RGBColor, opacity: f64) {
        let corners = [spot((rect.left, rect.top)), spot((rect.right, rect.bottom))];
        self.draw(&Rectangle::new(corners, colour.mix(opacity).filled()));
    }

    pub fn outline(&self, Rect { left, top, right, bottom }: Rect, colour: RGBColor, width: f64) {
        let corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top), (right, top)];
        self.line(&corners, colour, width);
    }

    pub fn disc(&self, centre: Point, radius: f64, colour: RGBColor, opacity: f64) {
        self.draw(&Circle::new(spot(centre), fine(radius), colour.mix(opacity).filled()));
    }

    /// One line of printable text, with its middle at the height of `at`.
    pub fn text(&self, text: &str, (x, y): Point, align: Align, font: Font, colour: RGBColor) {
        /// plotters divides a font's size by this.
        const SHRINKAGE: f64 = 1.24;
        // plotters centres small letters; digits and capitals need this much more.
        let drop = 0.08 * font.size;
        let (anchor, turn, at) = match align {
            Align::Left => (HPos::Left, FontTransform::None, (x, y + drop)),
            Align::Centre => (HPos::Center, FontTransform::None, (x, y + drop)),
            Align::Right => (HPos::Right, FontTransform::None, (x, y + drop)),
            Align::UpwardCentre => (HPos::Center, FontTransform::Rotate270, (x + drop, y)),
            Align::UpwardEnd => (HPos::Right, FontTransform::Rotate270, (x + drop, y)),
        };
        let face = FontDesc::new(FontFamily::SansSerif, font.size * SUBPIXELS * SHRINKAGE, FontStyle::Normal);
        let style = face.transform(turn).color(&colour).pos(Pos::new(anchor, VPos::Center));
        self.draw(&Text::new(text, spot(at), style));
    }

    /// Lines of text, from `at` downward, or rightward if they read upward. Returns the room taken.
    pub fn lines(&self, lines: &[String], (x, y): Point, align: Align, font: Font, colour: RGBColor) -> f64 {
        for (index, line) in lines.iter().enumerate() {
            let offset = (index as f64 + 0.5) * font.leading();
            let upward = matches!(align, Align::UpwardCentre | Align::UpwardEnd);
            self.text(line, if upward { (x + offset, y) } else { (x, y + offset) }, align, font, colour);
        }
        font.height(lines)
    }

    fn draw<'e, E>(&self, element: &'e E)
    where
        &'e E: PointCollection<'e, (i32, i32)>,
        E: for<'a> Drawable<SVGBackend<'a>>,
    {
        self.area.draw(element).expect("drawing into a string cannot fail");
    }
}

fn fine(length: f64) -> i32 {
    (length * SUBPIXELS).round() as i32
}

fn spot((x, y): Point) -> (i32, i32) {
    (fine(x), fine(y))
}

fn path(points: &[Point]) -> Vec<(i32, i32)> {
    points.iter().copied().map(spot).collect()
}

fn stroke(colour: RGBColor, width: f64) -> ShapeStyle {
    colour.stroke_width(fine(width) as u32)
}
