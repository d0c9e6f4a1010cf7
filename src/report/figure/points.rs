//! Charts with numbers on both axes: curves and scatter plots.

use super::axes::{Plot, Side, Slot};
use super::canvas::{Canvas, Point};
use super::guides::{self, Stroke};
use super::palette::{Palette, Style};
use super::scale::Scale;
use crate::exhibit::{Interval, Line, Panel, PointSet};

/// A longer curve is thinned.
const LONGEST_CURVE: usize = 1000;
/// A curve of more points than this has only a few markers.
const MOST_MARKERS: usize = 24;
/// A scatter plot of more points than this is thinned.
const MOST_POINTS: usize = 5000;
const BAND_OPACITY: f64 = 0.16;

/// A plot with a numeric scale on each axis.
struct XyPlot<'a> {
    plot: Plot,
    x: Scale<'a>,
    y: Scale<'a>,
}

impl<'a> XyPlot<'a> {
    /// Draws axes that hold these values and the panel's guides.
    fn draw(
        canvas: &mut Canvas,
        panel: &'a Panel,
        slot: Slot,
        xs: impl Iterator<Item = f64>,
        ys: impl Iterator<Item = f64>,
    ) -> Self {
        let x = Scale::around(&panel.x, xs.chain(guides::values(panel, true))).padded();
        let y = Scale::around(&panel.y, ys.chain(guides::values(panel, false))).padded();
        Self { plot: Plot::draw(canvas, slot, Side::Numbers(x), Side::Numbers(y)), x, y }
    }

    fn point(&self, x: f64, y: f64) -> Option<Point> {
        Some(self.plot.point(self.x.place(x)?, self.y.place(y)?))
    }

    /// The low and high ends of a point's range.
    fn ends(&self, &(x, y): &(f64, Interval)) -> Option<[Point; 2]> {
        let (x, (low, high)) = (self.x.place(x)?, y.range?);
        (!low.is_nan() && !high.is_nan())
            .then(|| [low, high].map(|end| self.plot.point(x, self.y.place_or_edge(end))))
    }

    fn guides(&self, canvas: &mut Canvas, panel: &Panel, palette: &Palette) {
        for guide in &panel.guides {
            let ends = match guide.on_x {
                true => self.x.place(guide.value).map(|x| [0.0, 1.0].map(|y| self.plot.point(x, y))),
                false => self.y.place(guide.value).map(|y| [0.0, 1.0].map(|x| self.plot.point(x, y))),
            };
            ends.into_iter().for_each(|ends| Stroke::of(guide, panel, palette).draw(canvas, ends));
        }
    }
}

/// An estimate and the ends of its range.
pub fn extent(interval: Interval) -> impl Iterator<Item = f64> {
    [interval.value].into_iter().chain(interval.range.into_iter().flat_map(<[f64; 2]>::from))
}

/// Draws curves, and returns where the chart ends.
pub fn lines(canvas: &mut Canvas, panel: &Panel, lines: &[Line], palette: &Palette, slot: Slot) -> f64 {
    let points = || lines.iter().flat_map(|line| &line.points);
    let xy = XyPlot::draw(
        canvas,
        panel,
        slot,
        points().map(|point| point.0),
        points().flat_map(|point| extent(point.1)),
    );
    for line in lines {
        band(canvas, &xy, line, palette.style(&line.name));
    }
    xy.guides(canvas, panel, palette);
    for (index, line) in lines.iter().enumerate() {
        let style = palette.style(&line.name);
        let points: Vec<Option<Point>> = line.points.iter().map(|(x, y)| xy.point(*x, y.value)).collect();
        curve(canvas, &points, style);
        // Markers are staggered, so that curves which coincide can all be seen.
        let stride = if points.len() <= MOST_MARKERS { 1 } else { points.len() / 8 };
        let first = stride * (2 * index + 1) / (2 * lines.len());
        points.iter().skip(first).step_by(stride).flatten().for_each(|&at| style.mark(canvas, at, 3.2, 1.0));
    }
    xy.plot.end
}

/// A long curve is cut into buckets of this many points, each drawn as its highest and lowest.
fn bucket_size(points: usize) -> usize {
    if points <= LONGEST_CURVE { 1 } else { points.div_ceil(LONGEST_CURVE / 3) }
}

/// Draws a curve, with a gap wherever a point is missing.
fn curve(canvas: &mut Canvas, points: &[Option<Point>], style: Style) {
    let bucket = bucket_size(points.len());
    if bucket > 1 {
        canvas.note("Long curves are thinned, keeping the highest and lowest point of each stretch.");
    }
    let kept: Vec<Option<Point>> = points.chunks(bucket).flat_map(extremes).collect();
    let whole = points.first().into_iter().chain(&kept).chain(points.last()).copied().collect::<Vec<_>>();
    for run in whole.split(Option::is_none) {
        let mut run: Vec<Point> = run.iter().flatten().copied().collect();
        run.dedup();
        match run[..] {
            [] => {}
            [alone] => style.mark(canvas, alone, 2.0, 1.0),
            _ => canvas.line(&run, style.colour, if bucket > 1 { 1.0 } else { 1.8 }),
        }
    }
}

/// The highest and lowest of some points, in their order.
fn extremes(points: &[Option<Point>]) -> [Option<Point>; 2] {
    let heights = || points.iter().enumerate().filter_map(|(index, point)| Some((index, (*point)?.1)));
    let by_height = |a: &(usize, f64), b: &(usize, f64)| a.1.total_cmp(&b.1);
    let mut places =
        [heights().min_by(by_height), heights().max_by(by_height)].map(|found| found.map(|it| it.0));
    places.sort();
    places.map(|place| points[place?])
}

/// Shades each run of points that have ranges. A point on its own gets an error bar.
fn band(canvas: &mut Canvas, xy: &XyPlot, line: &Line, style: Style) {
    let envelope = |points: &[(f64, Interval)]| {
        let widen = |[low, high]: [Point; 2], [a, b]: [Point; 2]| {
            [(low.0, low.1.max(a.1)), (high.0, high.1.min(b.1))]
        };
        points.iter().filter_map(|point| xy.ends(point)).reduce(widen)
    };
    let ends: Vec<Option<[Point; 2]>> =
        line.points.chunks(bucket_size(line.points.len())).map(envelope).collect();
    for run in ends.split(Option::is_none) {
        let lows = run.iter().flatten().map(|&[low, _]| low);
        let highs = run.iter().flatten().map(|&[_, high]| high);
        let outline: Vec<Point> = lows.chain(highs.rev()).collect();
        match run.len() {
            0 => {}
            1 => canvas.line(&outline, style.colour, 1.2),
            _ => canvas.polygon(&outline, style.colour, BAND_OPACITY),
        }
    }
}

/// Draws a scatter plot, and returns where the chart ends.
pub fn scatter(canvas: &mut Canvas, panel: &Panel, sets: &[PointSet], palette: &Palette, slot: Slot) -> f64 {
    let points = || sets.iter().flat_map(|set| &set.points);
    let xy = XyPlot::draw(canvas, panel, slot, points().map(|point| point.0), points().map(|point| point.1));
    let total: usize = sets.iter().map(|set| set.points.len()).sum();
    let mut marks = sample(&xy, sets, total);
    if total > MOST_POINTS {
        canvas.note(format!(
            "Thinned from {total} points to an even sample, and the points that stand apart from it."
        ));
    }
    // Small sets go on top, where they can be seen.
    marks.sort_by_key(|&(set, _)| std::cmp::Reverse(sets[set].points.len()));
    let (radius, opacity) = match marks.len() {
        0..=150 => (3.4, 0.9),
        151..=1000 => (2.5, 0.75),
        _ => (1.8, 0.6),
    };
    for (set, at) in marks {
        let is_few = sets[set].points.len() <= 12;
        let (radius, opacity) = if is_few { (3.8, 1.0) } else { (radius, opacity) };
        palette.style(&sets[set].name).mark(canvas, at, radius, opacity);
    }
    xy.guides(canvas, panel, palette);
    xy.plot.end
}

/// The points to draw, each with its set: an even share of every set, then any point in a cell of
/// the plot that would otherwise be blank, so that outliers survive.
fn sample(xy: &XyPlot, sets: &[PointSet], total: usize) -> Vec<(usize, Point)> {
    const CELLS: usize = 48;
    /// Multiples of the golden ratio spread evenly, and do not alias with a period in the rows.
    const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
    let share = if total <= MOST_POINTS { 1.0 } else { 0.6 * MOST_POINTS as f64 / total as f64 };
    let fewest = (MOST_POINTS / 5 / sets.len().max(1)).min(20) as f64;
    let mut covered = [[false; CELLS + 1]; CELLS + 1];
    let mut marks = Vec::new();
    // The first pass takes the even sample, and the second the other points whose cells are still blank.
    for wants_sample in [true, false] {
        for (set, PointSet { points, .. }) in sets.iter().enumerate() {
            let threshold = (share.max(fewest / points.len() as f64) * u64::MAX as f64) as u64;
            let in_pass = |&(index, _): &(u64, _)| (index.wrapping_mul(GOLDEN) <= threshold) == wants_sample;
            for (_, &(x, y)) in (0..).zip(points).filter(in_pass) {
                let (Some(x), Some(y)) = (xy.x.place(x), xy.y.place(y)) else { continue };
                let cell = &mut covered[(x * CELLS as f64) as usize][(y * CELLS as f64) as usize];
                if !std::mem::replace(cell, true) || wants_sample {
                    marks.push((set, xy.plot.point(x, y)));
                }
            }
        }
    }
    marks
}
