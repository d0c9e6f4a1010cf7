//! Charts with names on one axis: bars and boxes.

use plotters::style::RGBColor;

use super::axes::{Plot, Side, Slot, level_names, row_name_width};
use super::canvas::{Canvas, INK, MUTED, PAPER, Point, Rect};
use super::font::SMALL;
use super::guides::{self, Stroke};
use super::palette::Palette;
use super::points::extent;
use super::scale::{self, Scale};
use crate::exhibit::{BarGroup, Distribution, Guide, Panel};

/// With more names than this, a chart on its side would be too tall.
const MOST_SIDEWAYS: usize = 60;
const THICKEST_BAR: f64 = 54.0;

/// A plot with a band for each name. A place along the names is counted in bands.
pub struct Bands<'a> {
    plot: Plot,
    scale: Scale<'a>,
    count: f64,
    sideways: bool,
}

/// The place of a bar or box along the names: its middle, and half its thickness.
#[derive(Clone, Copy)]
struct Lane {
    middle: f64,
    half: f64,
}

impl<'a> Bands<'a> {
    /// Draws axes with the names along the bottom.
    pub fn upright(canvas: &mut Canvas, panel: &Panel, names: &[&str], scale: Scale<'a>, slot: Slot) -> Self {
        let plot = Plot::draw(canvas, slot, Side::Names(scale::label(&panel.x), names), Side::Numbers(scale));
        Self { plot, scale, count: names.len().max(1) as f64, sideways: false }
    }

    /// Draws axes for `lanes` bars a name, on their side if the names would not read level.
    fn fitted(
        canvas: &mut Canvas,
        panel: &Panel,
        names: &[&str],
        lanes: usize,
        scale: Scale<'a>,
        slot: Slot,
    ) -> Self {
        let width = Plot::area(slot, Side::Numbers(scale)).width();
        if names.len() > MOST_SIDEWAYS || level_names(names, width).is_some() {
            return Self::upright(canvas, panel, names, scale, slot);
        }
        let name_height = |name: &&str| SMALL.height(&SMALL.wrap(name, row_name_width(slot), 3));
        let band = names.iter().map(name_height).fold((lanes as f64 * 11.0).min(130.0), f64::max) + 8.0;
        let slot = Slot { height: (band * names.len() as f64).max(slot.height.min(190.0)), ..slot };
        let plot = Plot::draw(canvas, slot, Side::Numbers(scale), Side::Names(scale::label(&panel.x), names));
        Self { plot, scale, count: names.len() as f64, sideways: true }
    }

    pub fn end(&self) -> f64 {
        self.plot.end
    }

    pub fn point(&self, along: f64, value: f64) -> Point {
        let (along, value) = (along / self.count, self.scale.reach(value));
        if self.sideways { self.plot.point(value, 1.0 - along) } else { self.plot.point(along, value) }
    }

    /// The pixels in one band.
    fn thickness(&self) -> f64 {
        (if self.sideways { self.plot.area.height() } else { self.plot.area.width() }) / self.count
    }

    fn across(&self, lane: Lane, value: f64) -> [Point; 2] {
        [self.point(lane.middle - lane.half, value), self.point(lane.middle + lane.half, value)]
    }

    fn rect(&self, lane: Lane, from: f64, to: f64) -> Rect {
        Rect::between(self.across(lane, from)[0], self.across(lane, to)[1])
    }

    /// Where a bar has room for its series' marker. At its foot, that is not taken for a value.
    fn foot(&self, lane: Lane, value: f64) -> Option<Point> {
        const INSET: f64 = 8.0;
        let (base, tip) = (self.point(lane.middle, 0.0), self.point(lane.middle, value));
        let share = INSET / ((tip.0 - base.0).abs() + (tip.1 - base.1).abs());
        let fits = share <= 0.5 && 2.0 * lane.half * self.thickness() >= INSET;
        fits.then_some((base.0 + (tip.0 - base.0) * share, base.1 + (tip.1 - base.1) * share))
    }

    /// A line along a lane, with a cap at `to`.
    fn whisker(&self, canvas: &Canvas, lane: Lane, from: f64, to: f64, colour: RGBColor) {
        canvas.line(&[self.point(lane.middle, from), self.point(lane.middle, to)], colour, 1.1);
        let cap = Lane { half: (lane.half / 2.0).min(5.0 / self.thickness()), ..lane };
        canvas.line(&self.across(cap, to), colour, 1.1);
    }

    /// Draws each guide across the whole plot. One on the axis of names counts them from 0.
    pub fn guides<'g>(
        &self,
        canvas: &Canvas,
        guides: impl IntoIterator<Item = &'g Guide>,
        panel: &Panel,
        palette: &Palette,
    ) {
        for guide in guides {
            let along = guide.value + 0.5;
            let ends = match guide.on_x {
                true if (0.0..=self.count).contains(&along) => {
                    [f64::MIN, f64::MAX].map(|end| self.point(along, end))
                }
                false if self.scale.place(guide.value).is_some() => {
                    [0.0, self.count].map(|end| self.point(end, guide.value))
                }
                _ => continue,
            };
            Stroke::of(guide, panel, palette).draw(canvas, ends);
        }
    }

    /// Draws each guide across the lanes that bear its series' name, or else across the plot.
    fn lane_guides(&self, canvas: &Canvas, lanes: &[(&str, Lane)], panel: &Panel, palette: &Palette) {
        for guide in &panel.guides {
            let is_own = |(name, lane): &&(&str, Lane)| {
                let is_in_group = guide.group.is_none_or(|group| group == lane.middle as usize);
                !guide.on_x && guide.series.as_deref() == Some(name) && is_in_group
            };
            let own: Vec<Lane> = lanes.iter().filter(is_own).map(|(_, lane)| *lane).collect();
            if own.is_empty() && guide.group.is_none() {
                self.guides(canvas, [guide], panel, palette);
            }
            for lane in own.into_iter().filter(|_| self.scale.place(guide.value).is_some()) {
                Stroke::of(guide, panel, palette).draw(canvas, self.across(lane, guide.value));
            }
        }
    }
}

/// Draws bars, and returns where the chart ends.
pub fn bars(canvas: &mut Canvas, panel: &Panel, groups: &[BarGroup], palette: &Palette, slot: Slot) -> f64 {
    let values = groups.iter().flat_map(|group| &group.bars).flat_map(|bar| extent(bar.1));
    let scale = Scale::around(&panel.y, values.chain(guides::values(panel, false))).grounded();
    let names: Vec<&str> = groups.iter().map(|group| group.name.as_str()).collect();
    let most = groups.iter().map(|group| group.bars.len()).max().unwrap_or(0).max(1);
    let bands = Bands::fitted(canvas, panel, &names, most, scale, slot);
    let pitch = (0.8 / most as f64).min(THICKEST_BAR / bands.thickness());
    let mut lanes = Vec::new();
    for (band, group) in groups.iter().enumerate() {
        for (index, (name, height)) in group.bars.iter().enumerate() {
            let middle = band as f64 + 0.5 + pitch * (index as f64 - (group.bars.len() - 1) as f64 / 2.0);
            let lane = Lane { middle, half: pitch * 0.46 };
            lanes.push((name.as_str(), lane));
            if scale.place(height.value).is_none() {
                continue;
            }
            let (style, bar) = (palette.style(name), bands.rect(lane, 0.0, height.value));
            canvas.fill(bar, style.colour, 1.0);
            if let Some(foot) = bands.foot(lane, height.value).filter(|_| most > 1) {
                style.in_colour(PAPER).mark(canvas, foot, 2.6, 1.0);
            }
            for end in extent(*height).skip(1).filter(|end| !end.is_nan()) {
                bands.whisker(canvas, lane, height.value, end, INK);
            }
        }
    }
    canvas.line(&[bands.point(0.0, 0.0), bands.point(bands.count, 0.0)], MUTED, 1.0);
    bands.lane_guides(canvas, &lanes, panel, palette);
    bands.end()
}

/// Draws Tukey's boxes and whiskers, and returns where the chart ends.
pub fn boxes(
    canvas: &mut Canvas,
    panel: &Panel,
    samples: &[Distribution],
    palette: &Palette,
    slot: Slot,
) -> f64 {
    let values = samples.iter().flat_map(|sample| sample.values.iter().copied());
    let scale = Scale::around(&panel.y, values.chain(guides::values(panel, false))).padded();
    let names: Vec<&str> = samples.iter().map(|sample| sample.name.as_str()).collect();
    let bands = Bands::fitted(canvas, panel, &names, 2, scale, slot);
    let half = (THICKEST_BAR / 2.0 / bands.thickness()).min(0.3);
    let lanes: Vec<(&str, Lane)> =
        (0..).zip(&names).map(|(band, &name)| (name, Lane { middle: f64::from(band) + 0.5, half })).collect();
    for (sample, &(name, lane)) in samples.iter().zip(&lanes) {
        let mut sorted: Vec<f64> =
            sample.values.iter().copied().filter(|&value| scale.place(value).is_some()).collect();
        sorted.sort_unstable_by(f64::total_cmp);
        let Some([least, lower, median, upper, greatest]) = five_numbers(&sorted) else { continue };
        let (style, body) = (palette.style(name), bands.rect(lane, lower, upper));
        canvas.fill(body, style.colour, 0.3);
        canvas.outline(body, style.colour, 1.2);
        bands.whisker(canvas, lane, lower, least, style.colour);
        bands.whisker(canvas, lane, upper, greatest, style.colour);
        canvas.line(&bands.across(lane, median), style.colour, 2.4);
        let outliers = sorted.iter().filter(|value| !(least..=greatest).contains(value));
        let mut spots: Vec<Point> = outliers.map(|&value| bands.point(lane.middle, value)).collect();
        spots.dedup_by_key(|spot| (spot.0.round(), spot.1.round()));
        spots.into_iter().for_each(|spot| style.mark(canvas, spot, 2.3, 0.8));
    }
    canvas.note("Boxes show the median and quartiles. Whiskers reach the last value within 1.5 box lengths.");
    bands.lane_guides(canvas, &lanes, panel, palette);
    bands.end()
}

/// The low whisker, the three quartiles and the high whisker.
fn five_numbers(sorted: &[f64]) -> Option<[f64; 5]> {
    let last = sorted.len().checked_sub(1)?;
    let [lower, median, upper] = [0.25, 0.5, 0.75].map(|share| {
        let place = share * last as f64;
        let (below, above) = (sorted[place as usize], sorted[place.ceil() as usize]);
        below + (above - below) * place.fract()
    });
    let reach = 1.5 * (upper - lower);
    let least = sorted.iter().find(|&&value| value >= lower - reach)?;
    let greatest = sorted.iter().rfind(|&&value| value <= upper + reach)?;
    Some([least.min(lower), lower, median, upper, greatest.max(upper)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whiskers_stop_short_of_outliers() {
        assert_eq!(five_numbers(&[1.0, 2.0, 3.0, 4.0, 5.0, 100.0]), Some([1.0, 2.25, 3.5, 4.75, 5.0]));
        assert_eq!(five_numbers(&[7.0]), Some([7.0; 5]));
        assert_eq!(five_numbers(&[]), None);
    }
}
