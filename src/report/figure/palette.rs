//! One colour and one marker for each series of a page.

use indexmap::IndexMap;

use super::canvas::{Canvas, Colour, MUTED, Point};
use crate::exhibit::{Chart, Figure};

/// Six of Okabe and Ito's colours and three of Paul Tol's, both sets made for colour-blind readers.
const COLOURS: [Colour; 9] = [
    Colour(0x0072b2),
    Colour(0xd55e00),
    Colour(0x009e73),
    Colour(0xcc79a7),
    Colour(0xe69f00),
    Colour(0x56b4e9),
    Colour(0x332288),
    Colour(0x999933),
    Colour(0x882255),
];

/// The colour of a series with no name, which is no named series' colour.
const UNNAMED: Colour = Colour(0x5f7d98);

/// Each marker's corners around its centre, for a radius of 1. The first is a disc.
#[rustfmt::skip]
const MARKERS: [&[Point]; 9] = [
    &[],
    &[(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
    &[(0.0, -1.3), (1.2, 0.9), (-1.2, 0.9)],
    &[(0.0, -1.3), (1.15, 0.0), (0.0, 1.3), (-1.15, 0.0)],
    &[(0.0, 1.3), (1.2, -0.9), (-1.2, -0.9)],
    &[(0.0, -1.4), (0.4, -0.4), (1.4, 0.0), (0.4, 0.4), (0.0, 1.4), (-0.4, 0.4), (-1.4, 0.0), (-0.4, -0.4)],
    &[(1.3, 0.0), (-0.9, 1.2), (-0.9, -1.2)],
    &[(-1.1, -1.1), (1.1, -1.1), (0.2, 0.0), (1.1, 1.1), (-1.1, 1.1), (-0.2, 0.0)],
    &[(-1.3, 0.0), (0.9, 1.2), (0.9, -1.2)],
];

/// How a series is drawn. The marker tells it apart when printed in grey.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Style {
    pub colour: Colour,
    marker: usize,
}

impl Style {
    /// For what belongs to no series.
    pub const NEUTRAL: Self = Self { colour: MUTED, marker: 0 };

    pub fn mark(self, canvas: &mut Canvas, (x, y): Point, radius: f64, opacity: f64) {
        let corners: Vec<Point> =
            MARKERS[self.marker].iter().map(|(dx, dy)| (x + dx * radius, y + dy * radius)).collect();
        if corners.is_empty() {
            canvas.disc((x, y), radius, self.colour, opacity);
        } else {
            canvas.polygon(&corners, self.colour, opacity);
        }
    }

    pub fn in_colour(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }
}

/// The style of every series on a page.
pub struct Palette<'a>(IndexMap<&'a str, Style>);

impl<'a> Palette<'a> {
    /// Each name in turn takes the colour least used in the figures that it appears in, and of
    /// those the least used on the page. So colours repeat within a figure only when they must.
    pub fn new(figures: impl Iterator<Item = &'a Figure>) -> Self {
        let mut appearances: IndexMap<&str, Vec<usize>> = IndexMap::new();
        let mut uses = Vec::new();
        for (index, figure) in figures.enumerate() {
            uses.push([0; COLOURS.len()]);
            for name in figure.panels.iter().flat_map(|panel| series(&panel.chart)) {
                let seen = appearances.entry(name).or_default();
                seen.extend((seen.last() != Some(&index)).then_some(index));
            }
        }
        let mut page_uses = [0; COLOURS.len()];
        let choose = |(name, figures): (&'a str, Vec<usize>)| {
            if name.is_empty() {
                return (name, Style::NEUTRAL.in_colour(UNNAMED));
            }
            let clashes = |colour: usize| figures.iter().map(|&figure| uses[figure][colour]).sum::<usize>();
            let colour =
                (0..COLOURS.len()).min_by_key(|&colour| (clashes(colour), page_uses[colour])).unwrap_or(0);
            let marker = (colour + page_uses[colour] * usize::from(clashes(colour) > 0)) % MARKERS.len();
            figures.iter().for_each(|&figure| uses[figure][colour] += 1);
            page_uses[colour] += 1;
            (name, Style { colour: COLOURS[colour], marker })
        };
        Self(appearances.into_iter().map(choose).collect())
    }

    pub fn style(&self, series: &str) -> Style {
        self.0.get(series).copied().unwrap_or(Style::NEUTRAL)
    }
}

/// The names of a chart's series, perhaps with duplicates.
pub fn series(chart: &Chart) -> Vec<&str> {
    match chart {
        Chart::Lines(lines) => lines.iter().map(|line| line.name.as_str()).collect(),
        Chart::Bars(groups) => {
            groups.iter().flat_map(|group| &group.bars).map(|bar| bar.0.as_str()).collect()
        }
        Chart::Boxes(samples) => samples.iter().map(|sample| sample.name.as_str()).collect(),
        Chart::Scatter(sets) => sets.iter().map(|set| set.name.as_str()).collect(),
        Chart::CriticalDifference { ranks, .. } => ranks.iter().map(|(name, _)| name.as_str()).collect(),
        Chart::HeatMap { .. } | Chart::Dendrogram { .. } | Chart::Strips(_) => Vec::new(),
    }
}
