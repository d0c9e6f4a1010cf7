//! Guides: reference lines, such as a published value or the chance level.

use super::canvas::{Canvas, Dash, INK, PAPER, Point};
use super::palette::{Palette, Style};
use crate::exhibit::{Chart, Guide, Panel};

const SERIES_DASHES: [Dash; 3] = [(7.0, 4.0), (16.0, 4.0), (3.0, 7.0)];
const NEUTRAL_DASHES: [Dash; 4] = [(1.5, 3.0), (11.0, 3.0), (4.0, 3.0), (2.0, 8.0)];

/// How a guide is drawn.
#[derive(Clone, Copy, PartialEq)]
pub struct Stroke {
    /// The style of its series, if it has one.
    pub series: Option<Style>,
    /// None for the short, solid line across one bar or box.
    dash: Option<Dash>,
}

impl Stroke {
    /// Guides that share a colour get a different dash pattern for each label.
    pub fn of(guide: &Guide, panel: &Panel, palette: &Palette) -> Self {
        let alike = panel.guides.iter().filter(|other| other.series == guide.series);
        let labels: indexmap::IndexSet<&String> = alike.map(|other| &other.label).collect();
        let rank = labels.get_index_of(&guide.label).unwrap_or(0);
        let dashes: &[Dash] = if guide.series.is_some() { &SERIES_DASHES } else { &NEUTRAL_DASHES };
        let is_short = guide.series.is_some() && matches!(panel.chart, Chart::Bars(_) | Chart::Boxes(_));
        let dash = (!is_short || rank > 0).then(|| dashes[rank % dashes.len()]);
        Self { series: guide.series.as_ref().map(|name| palette.style(name)), dash }
    }

    pub fn draw(self, canvas: &mut Canvas, ends: [Point; 2]) {
        let colour = self.series.map_or(INK, |style| style.colour);
        match (self.dash, self.series) {
            (Some(dash), None) => canvas.dashed(ends, colour, 1.2, dash),
            (Some(dash), Some(style)) => {
                canvas.dashed(ends, colour, 1.4, dash);
                // A hollow marker says whose guide it is, even when printed in grey.
                style.mark(canvas, ends[1], 3.8, 1.0);
                style.in_colour(PAPER).mark(canvas, ends[1], 2.1, 1.0);
            }
            (None, _) => {
                // It may lie on a bar, where the series' own colour would not show.
                canvas.line(&ends, PAPER, 4.6);
                canvas.line(&ends, INK, 2.6);
            }
        }
    }
}

/// The values of a panel's guides on one axis.
pub fn values(panel: &Panel, on_x: bool) -> impl Iterator<Item = f64> {
    panel.guides.iter().filter(move |guide| guide.on_x == on_x).map(|guide| guide.value)
}
