//! Figures as SVG and PNG.
//!
//! Text is measured before anything is placed, and a figure grows downward to hold what it must.
//! So each function that draws a part returns the y at which it ends. Lengths are in CSS pixels.

mod axes;
mod canvas;
mod categories;
mod critical_difference;
mod dendrogram;
mod font;
mod guides;
mod heat_map;
mod legend;
mod palette;
mod points;
mod raster;
mod scale;
mod strips;

use maud::html;

use super::text::{join_present, printable};
use crate::exhibit::{Chart, Figure, Heading, Panel};
use axes::Slot;
use canvas::{Align, Canvas, Colour, INK, MUTED, PAPER, Rect};
use font::{BODY, SMALL, TITLE};
pub use palette::Palette;
#[cfg(test)]
pub use raster::parse;
pub use raster::png;

const MARGIN: f64 = 14.0;
const PANEL_GAP: f64 = 18.0;

/// Where a figure will be seen.
#[derive(Clone, Copy, PartialEq)]
pub enum Medium {
    /// On its own, so with its title and badge.
    File,
    /// Under its caption in the report.
    Page,
    /// The same, on a narrow screen.
    Phone,
}

/// The figure as an SVG document.
pub fn svg(figure: &Figure, palette: &Palette, medium: Medium) -> String {
    let (width, margin) = match medium {
        Medium::File => (760.0, MARGIN),
        Medium::Page => (760.0, 2.0),
        Medium::Phone => (380.0, 2.0),
    };
    let (left, right) = (margin, width - margin);
    let (mut canvas, mut y) = (Canvas::default(), margin);
    if medium == Medium::File {
        y = heading(&mut canvas, &figure.heading, (left, right), y);
    }
    y = legend::draw(&mut canvas, figure, palette, (left, right), y);
    let across = if medium == Medium::Phone { 1 } else { panels_across(&figure.panels) };
    for row in figure.panels.chunks(across) {
        y = panel_row(&mut canvas, row, across, palette, (left, right), y) + PANEL_GAP / 2.0;
    }
    for note in std::mem::take(&mut canvas.footnotes) {
        y += canvas.lines(&SMALL.wrap(&note, right - left, 4), (left, y), Align::Left, SMALL, MUTED);
    }
    let height = (y + margin).ceil();
    let Heading { title, badge, .. } = &figure.heading;
    let label = printable(&join_present(&[title, badge.as_deref().unwrap_or("")], ": "));
    let document = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height) role="img" aria-label=(label)
            viewBox={ "0 0 " (width) " " (height) } font-family=(font::FAMILIES) stroke-linejoin="round" {
            rect width=(width) height=(height) fill=(PAPER) {}
            @for element in &canvas.elements { (element) }
        }
    };
    document.into_string()
}

/// Draws the title and the badge, and returns where they end.
fn heading(canvas: &mut Canvas, heading: &Heading, (left, mut right): (f64, f64), top: f64) -> f64 {
    const BADGE: Colour = Colour(0x855a00);
    const PADDING: f64 = 7.0;
    let mut height: f64 = 0.0;
    if let Some(badge) = &heading.badge {
        let lines = BODY.wrap(badge, (right - left) / 3.0, 3);
        height = BODY.height(&lines) + 4.0;
        let frame =
            Rect { left: right - BODY.widest(&lines) - 2.0 * PADDING, top, right, bottom: top + height };
        canvas.outline(frame, BADGE, 1.0);
        canvas.lines(&lines, (frame.left + PADDING, top + 2.0), Align::Left, BODY, BADGE);
        right = frame.left - PANEL_GAP;
    }
    let lines = TITLE.wrap(&heading.title, right - left, 3);
    top + height.max(canvas.lines(&lines, (left, top), Align::Left, TITLE, INK)) + 10.0
}

/// As many panels side by side as leave each the width that it needs.
fn panels_across(panels: &[Panel]) -> usize {
    let most = |panel: &Panel| match &panel.chart {
        Chart::CriticalDifference { .. } | Chart::Strips(_) => 1,
        Chart::HeatMap { columns, .. } if columns.len() > 6 => 1,
        Chart::Dendrogram { leaves, .. } if leaves.len() > 20 => 1,
        Chart::HeatMap { .. } | Chart::Dendrogram { .. } => 2,
        Chart::Bars(groups) if groups.len() > 6 => 2,
        _ => 3,
    };
    // Four panels look better as two and two than as three and one.
    let wanted = if panels.len() == 4 { 2 } else { panels.len().max(1) };
    panels.iter().map(most).fold(wanted, usize::min)
}

/// Draws a row of panels, and returns where it ends.
fn panel_row(
    canvas: &mut Canvas,
    row: &[Panel],
    across: usize,
    palette: &Palette,
    (left, right): (f64, f64),
    top: f64,
) -> f64 {
    let pitch = (right - left + PANEL_GAP) / across as f64;
    let width = pitch - PANEL_GAP;
    let titles: Vec<Vec<String>> = row.iter().map(|panel| BODY.wrap(&panel.title, width, 3)).collect();
    let title_height = titles.iter().map(|lines| BODY.height(lines)).fold(0.0, f64::max);
    let mut bottom = top;
    for (index, (panel, title)) in row.iter().zip(&titles).enumerate() {
        let left = left + pitch * index as f64;
        canvas.lines(title, (left + width / 2.0, top), Align::Centre, BODY, INK);
        let height = (0.36 * width + 90.0).round();
        let slot = Slot { left, right: left + width, top: top + title_height + 8.0, height };
        bottom = bottom.max(chart(canvas, panel, palette, slot));
    }
    bottom
}

/// Draws a panel's chart, and returns where it ends.
fn chart(canvas: &mut Canvas, panel: &Panel, palette: &Palette, slot: Slot) -> f64 {
    match &panel.chart {
        Chart::Lines(lines) => points::lines(canvas, panel, lines, palette, slot),
        Chart::Scatter(sets) => points::scatter(canvas, panel, sets, palette, slot),
        Chart::Bars(groups) => categories::bars(canvas, panel, groups, palette, slot),
        Chart::Boxes(samples) => categories::boxes(canvas, panel, samples, palette, slot),
        Chart::CriticalDifference { ranks, groups } => {
            critical_difference::draw(canvas, panel, ranks, groups, palette, slot)
        }
        Chart::Strips(rows) => strips::draw(canvas, rows, slot),
        Chart::Dendrogram { leaves, merges } => {
            dendrogram::draw(canvas, panel, leaves, merges, palette, slot)
        }
        Chart::HeatMap { rows, columns, values, measure } => {
            heat_map::HeatMap { rows, columns, values, measure }.draw(canvas, panel, slot)
        }
    }
}
