//! A grid of values as colours.

use super::axes::{GAP, Plot, Side, Slot, draw_x_ticks, row_name_width, x_ticks};
use super::canvas::{Align, Canvas, Colour, INK, MUTED, Rect};
use super::font::{BODY, Font, SMALL, TINY};
use super::scale::{self, Scale};
use crate::exhibit::{Axis, Panel, decimals_for, format_fixed, format_number};

/// Of more rows or columns than this, an even sample is drawn.
const MOST_BANDS: usize = 100;

// Lightness falls steadily along each ramp, so that size still reads in grey.
const BLUES: [[f64; 3]; 3] = [[244.0, 246.0, 248.0], [106.0, 170.0, 212.0], [8.0, 62.0, 124.0]];
const REDS: [[f64; 3]; 3] = [[244.0, 246.0, 248.0], [238.0, 150.0, 96.0], [140.0, 42.0, 4.0]];

// Cells keep their colours in dark mode, so their text must not be the ink or paper that it swaps.
const ON_LIGHT: Colour = Colour(0x111111);
const ON_DARK: Colour = Colour(0xfefefe);

pub struct HeatMap<'a> {
    pub rows: &'a [String],
    pub columns: &'a [String],
    pub values: &'a [Vec<Option<f64>>],
    pub measure: &'a str,
}

/// The colours of a range of values. With negative values, zero is in the middle.
struct ColourMap<'a> {
    scale: Scale<'a>,
    diverging: bool,
    largest: f64,
    percent: bool,
}

impl HeatMap<'_> {
    /// Draws the map over its colour bar, and returns where they end.
    pub fn draw(&self, canvas: &mut Canvas, panel: &Panel, slot: Slot) -> f64 {
        let ((row_step, rows), (column_step, columns)) = (sampled(self.rows), sampled(self.columns));
        if row_step * column_step > 1 {
            let (all_rows, all_columns) = (self.rows.len(), self.columns.len());
            canvas.note(format!(
                "Thinned to {} of {all_rows} rows and {} of {all_columns} columns.",
                rows.len(),
                columns.len()
            ));
        }
        let name_height = |name: &&str| SMALL.height(&SMALL.wrap(name, row_name_width(slot), 2)) + 2.0;
        let least = rows.iter().map(name_height).fold(14.0, f64::max);
        let band = (slot.width() * 0.62 / rows.len().max(columns.len()).max(1) as f64).min(44.0).max(least);
        let slot = Slot { height: (band * rows.len() as f64).max(44.0), ..slot };
        let (x, y) =
            (Side::Names(scale::label(&panel.x), &columns), Side::Names(scale::label(&panel.y), &rows));
        let plot = Plot::draw(canvas, slot, x, y);

        let percent = matches!(panel.y, Axis::Percent(_));
        let axis = if percent { Axis::Percent(String::new()) } else { Axis::Plain(String::new()) };
        let colour_map = ColourMap::new(&axis, self.values);
        let (width, height) =
            (plot.area.width() / columns.len() as f64, plot.area.height() / rows.len() as f64);
        // Large cells have a gap between them. Small ones overlap, or antialiasing would show seams.
        let seam = if width.min(height) >= 10.0 { 1.0 } else { -0.3 };
        let mut cells = Vec::new();
        for row in 0..rows.len() {
            let (values, top) = (self.values.get(row * row_step), plot.area.top + height * row as f64);
            for column in 0..columns.len() {
                let left = plot.area.left + width * column as f64;
                let cell = Rect { left, top, right: left + width - seam, bottom: top + height - seam };
                cells.push((cell, values.and_then(|values| *values.get(column * column_step)?)));
            }
        }
        colour_map.cells(canvas, &cells, width);
        colour_map.bar(canvas, self.measure, plot)
    }
}

/// A step that leaves at most [`MOST_BANDS`] names, and the names that it leaves.
fn sampled(names: &[String]) -> (usize, Vec<&str>) {
    let step = names.len().div_ceil(MOST_BANDS).max(1);
    (step, names.iter().step_by(step).map(String::as_str).collect())
}

impl<'a> ColourMap<'a> {
    fn new(axis: &'a Axis, values: &[Vec<Option<f64>>]) -> Self {
        let values = || values.iter().flatten().flatten().copied().filter(|value| value.is_finite());
        let diverging = values().any(|value| value < 0.0);
        let largest = values().map(f64::abs).fold(0.0, f64::max);
        let top = if largest > 0.0 { largest } else { 1.0 };
        let scale = Scale::around(axis, [if diverging { -top } else { 0.0 }, top].into_iter());
        Self { scale, diverging, largest, percent: matches!(axis, Axis::Percent(_)) }
    }

    /// The colour at a place on the scale, and the colour of text on it.
    fn colours(&self, place: f64) -> (Colour, Colour) {
        let signed = if self.diverging { 2.0 * place - 1.0 } else { place };
        let ramp = if self.diverging && signed > 0.0 { REDS } else { BLUES };
        let depth = 2.0 * signed.abs();
        let (from, to, share) =
            if depth < 1.0 { (ramp[0], ramp[1], depth) } else { (ramp[1], ramp[2], depth - 1.0) };
        let [red, green, blue] =
            [0, 1, 2].map(|part| (from[part] + (to[part] - from[part]) * share).round() as u8);
        (Colour(u32::from_be_bytes([0, red, green, blue])), if depth > 1.4 { ON_DARK } else { ON_LIGHT })
    }

    fn label(&self, value: f64, whole: bool) -> String {
        match decimals_for(self.largest) {
            Some(_) if self.percent => format_fixed(value * 100.0, usize::from(self.largest < 0.1)) + "%",
            Some(_) if whole => format_fixed(value, 0),
            Some(decimals) => format_fixed(value, decimals.saturating_sub(if decimals > 3 { 2 } else { 1 })),
            None => format_number(value),
        }
    }

    /// Colours the cells, and writes their values if all of them fit.
    fn cells(&self, canvas: &mut Canvas, cells: &[(Rect, Option<f64>)], width: f64) {
        let whole = cells.iter().filter_map(|cell| cell.1).all(|value| value.fract() == 0.0);
        let labels: Vec<String> = cells
            .iter()
            .map(|cell| cell.1.map_or_else(String::new, |value| self.label(value, whole)))
            .collect();
        let font = [SMALL, TINY].into_iter().find(|font: &Font| font.widest(&labels) <= width - 3.0);
        for ((cell, value), label) in cells.iter().zip(&labels) {
            let Some(place) = value.and_then(|value| self.scale.place(value)) else {
                canvas.disc(cell.centre(), 1.0, MUTED, 1.0);
                canvas.note("A dot marks a cell with no value.");
                continue;
            };
            let (colour, ink) = self.colours(place);
            canvas.fill(*cell, colour, 1.0);
            font.into_iter().for_each(|font| canvas.text(label, cell.centre(), Align::Centre, font, ink));
        }
    }

    /// Draws the colour bar under the plot, and returns where it ends.
    fn bar(&self, canvas: &mut Canvas, measure: &str, plot: Plot) -> f64 {
        const STEPS: u32 = 48;
        let (centre, half) = (plot.area.centre().0, (plot.area.width() / 2.0 - 16.0).min(130.0));
        let top = plot.end + GAP;
        let bar = Rect { left: centre - half, top, right: centre + half, bottom: top + 10.0 };
        for step in (0..STEPS).map(|step| f64::from(step) / f64::from(STEPS)) {
            let left = bar.left + bar.width() * step;
            let right = (left + bar.width() / f64::from(STEPS) + 1.0).min(bar.right);
            canvas.fill(Rect { left, right, ..bar }, self.colours(step + 0.5 / f64::from(STEPS)).0, 1.0);
        }
        let end = draw_x_ticks(canvas, bar, &x_ticks(self.scale, bar, plot.area.right));
        let title = BODY.wrap(measure, plot.area.width(), 2);
        end + canvas.lines(&title, (centre, end + 2.0), Align::Centre, BODY, INK) + GAP
    }
}
