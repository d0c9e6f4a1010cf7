//! One legend for a figure, above its panels and so clear of the data.

use indexmap::IndexMap;

use super::canvas::{Align, Canvas, INK, PAPER, Point, Rect};
use super::font::BODY;
use super::guides::Stroke;
use super::palette::{Palette, Style, series};
use crate::exhibit::{Chart, Figure};
use crate::report::text::printable;

const KEY_WIDTH: f64 = 26.0;
/// From the start of a key to its label.
const INDENT: f64 = KEY_WIDTH + 7.0;
const SPACING: f64 = 18.0;
const MOST_SERIES: usize = 30;

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Line(Style),
    Marker(Style),
    Bar(Style),
    Guide(Stroke),
}

/// Draws the legend from `top`, and returns where it ends.
pub fn draw(canvas: &mut Canvas, figure: &Figure, palette: &Palette, sides: (f64, f64), top: f64) -> f64 {
    let mut series = series_keys(figure, palette);
    if series.len() > MOST_SERIES {
        canvas.note(format!("The legend names the first {MOST_SERIES} of {} series.", series.len()));
        series.truncate(MOST_SERIES);
    }
    let guides = guide_keys(figure, palette);
    let together = [series.as_slice(), &guides].concat();
    if fits_one_row(&together, sides.1 - sides.0) {
        return rows(canvas, &together, sides, top) + 4.0;
    }
    let below_series = rows(canvas, &series, sides, top);
    rows(canvas, &guides, sides, below_series) + 4.0
}

fn series_keys<'a>(figure: &'a Figure, palette: &Palette) -> Vec<(&'a str, Key)> {
    let mut keys = IndexMap::new();
    for chart in figure.panels.iter().map(|panel| &panel.chart) {
        let key = match chart {
            Chart::Lines(_) => Key::Line,
            Chart::Scatter(_) => Key::Marker,
            Chart::Bars(groups)
                if groups.iter().any(|group| group.bars.iter().any(|bar| bar.0 != group.name)) =>
            {
                Key::Bar
            }
            // The axis names these already.
            _ => continue,
        };
        for name in series(chart).into_iter().filter(|name| !name.is_empty()) {
            keys.entry(name).or_insert_with(|| key(palette.style(name)));
        }
    }
    keys.into_iter().collect()
}

/// A label that several series' guides share gets one key, in no series' colour.
fn guide_keys<'a>(figure: &'a Figure, palette: &Palette) -> Vec<(&'a str, Key)> {
    let mut strokes: IndexMap<&str, Stroke> = IndexMap::new();
    for panel in figure.panels.iter().filter(|panel| !matches!(panel.chart, Chart::HeatMap { .. })) {
        for guide in panel.guides.iter().filter(|guide| !guide.label.is_empty()) {
            let stroke = Stroke::of(guide, panel, palette);
            let first = strokes.entry(&guide.label).or_insert(stroke);
            if first.series != stroke.series {
                first.series = Some(Style::NEUTRAL);
            }
        }
    }
    strokes.into_iter().map(|(label, stroke)| (label, Key::Guide(stroke))).collect()
}

fn entry_width(label: &str) -> f64 {
    INDENT + BODY.width(&printable(label)) + SPACING
}

fn fits_one_row(entries: &[(&str, Key)], width: f64) -> bool {
    entries.iter().map(|(label, _)| entry_width(label)).sum::<f64>() <= width + SPACING
}

/// Draws entries in one row if they fit, and otherwise in even columns. Returns where they end.
fn rows(canvas: &mut Canvas, entries: &[(&str, Key)], (left, right): (f64, f64), mut top: f64) -> f64 {
    let width = right - left;
    let widest = entries.iter().map(|(label, _)| entry_width(label)).fold(0.0, f64::max);
    let one_row = fits_one_row(entries, width);
    let across = if one_row { entries.len() } else { ((width + SPACING) / widest) as usize };
    for row in entries.chunks(across.max(1)) {
        let (mut x, mut height) = (left, 0.0);
        for (label, key) in row {
            key.draw(canvas, (x, top + BODY.line_height() / 2.0));
            height = canvas
                .lines(&BODY.wrap(label, width - INDENT, 2), (x + INDENT, top), Align::Left, BODY, INK)
                .max(height);
            x += if one_row { entry_width(label) } else { widest };
        }
        top += height + 3.0;
    }
    top
}

impl Key {
    fn draw(self, canvas: &mut Canvas, (x, y): Point) {
        let (ends, middle) = ([(x, y), (x + KEY_WIDTH - 2.0, y)], (x + KEY_WIDTH / 2.0 - 1.0, y));
        match self {
            Self::Line(style) => {
                canvas.line(&ends, style.colour, 1.8);
                style.mark(canvas, middle, 3.4, 1.0);
            }
            Self::Marker(style) => style.mark(canvas, (x + KEY_WIDTH - 6.0, y), 4.0, 1.0),
            Self::Bar(style) => {
                canvas.fill(Rect::between((x, y - 6.0), (ends[1].0, y + 6.0)), style.colour, 1.0);
                style.in_colour(PAPER).mark(canvas, middle, 2.6, 1.0);
            }
            Self::Guide(stroke) => stroke.draw(canvas, ends),
        }
    }
}
