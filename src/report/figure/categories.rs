//! Charts with names on one axis: bars and boxes.

use super::axes::{Plot, Side, Slot, horizontal_names, row_name_width};
use super::canvas::{Canvas, Colour, INK, MUTED, PAPER, Point, Rect};
use super::font::SMALL;
use super::guides::{self, Stroke};
use super::palette::Palette;
use super::points::extent;
use super::scale::{self, Scale};
use crate::exhibit::{BarGroup, Distribution, Guide, Panel};

/// With more names than this, a chart of horizontal bars would be too tall.
const MOST_HORIZONTAL: usize = 60;
const THICKEST_BAR: f64 = 54.0;

/// A plot with an equal band for each category. Category i spans i to i + 1 along that axis.
pub struct CategoryPlot<'a> {
    plot: Plot,
    scale: Scale<'a>,
    count: f64,
    horizontal: bool,
}

/// Where a bar or box lies along the axis of categories: its middle and half its thickness, in bands.
#[derive(Clone, Copy)]
struct Span {
    middle: f64,
    half: f64,
}

impl<'a> CategoryPlot<'a> {
    /// Draws axes with the names along the bottom.
    pub fn draw(canvas: &mut Canvas, panel: &Panel, names: &[&str], scale: Scale<'a>, slot: Slot) -> Self {
        let plot = Plot::draw(canvas, slot, Side::Names(scale::label(&panel.x), names), Side::Numbers(scale));
        Self { plot, scale, count: names.len().max(1) as f64, horizontal: false }
    }

    /// Draws axes for this many bars in each band. If the names do not fit along the bottom, they go
    /// down the side, and the bars are horizontal.
    fn draw_to_fit(
        canvas: &mut Canvas,
        panel: &Panel,
        names: &[&str],
        bars: usize,
        scale: Scale<'a>,
        slot: Slot,
    ) -> Self {
        let width = Plot::area(slot, Side::Numbers(scale)).width();
        if names.len() > MOST_HORIZONTAL || horizontal_names(names, width).is_some() {
            return Self::draw(canvas, panel, names, scale, slot);
        }
        let name_height = |name: &&str| SMALL.height(&SMALL.wrap(name, row_name_width(slot), 3));
        let band = names.iter().map(name_height).fold((bars as f64 * 11.0).min(130.0), f64::max) + 8.0;
        let slot = Slot { height: (band * names.len() as f64).max(slot.height.min(190.0)), ..slot };
        let plot = Plot::draw(canvas, slot, Side::Numbers(scale), Side::Names(scale::label(&panel.x), names));
        Self { plot, scale, count: names.len() as f64, horizontal: true }
    }

    pub fn end(&self) -> f64 {
        self.plot.end
    }

    pub fn point(&self, along: f64, value: f64) -> Point {
        let (along, value) = (along / self.count, self.scale.place_or_edge(value));
        if self.horizontal { self.plot.point(value, 1.0 - along) } else { self.plot.point(along, value) }
    }

    /// The thickness of one band, in pixels.
    fn thickness(&self) -> f64 {
        (if self.horizontal { self.plot.area.height() } else { self.plot.area.width() }) / self.count
    }

    /// The ends of a line across a bar or box, at this value.
    fn across(&self, span: Span, value: f64) -> [Point; 2] {
        [self.point(span.middle - span.half, value), self.point(span.middle + span.half, value)]
    }

    fn rect(&self, span: Span, from: f64, to: f64) -> Rect {
        Rect::between(self.across(span, from)[0], self.across(span, to)[1])
    }

    /// Where a bar's series marker goes, if it fits: near the base, where nobody takes it for a value.
    fn marker_point(&self, span: Span, value: f64) -> Option<Point> {
        const INSET: f64 = 8.0;
        let (base, tip) = (self.point(span.middle, 0.0), self.point(span.middle, value));
        let share = INSET / ((tip.0 - base.0).abs() + (tip.1 - base.1).abs());
        let fits = share <= 0.5 && 2.0 * span.half * self.thickness() >= INSET;
        fits.then_some((base.0 + (tip.0 - base.0) * share, base.1 + (tip.1 - base.1) * share))
    }

    /// A whisker or error bar, with a cap at `to`.
    fn whisker(&self, canvas: &mut Canvas, span: Span, from: f64, to: f64, colour: Colour) {
        canvas.line(&[self.point(span.middle, from), self.point(span.middle, to)], colour, 1.1);
        let cap = Span { half: (span.half / 2.0).min(5.0 / self.thickness()), ..span };
        canvas.line(&self.across(cap, to), colour, 1.1);
    }

    /// Draws each guide across the whole plot. The value of an x guide is a category's index.
    pub fn guides<'g>(
        &self,
        canvas: &mut Canvas,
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

    /// Draws each guide across the bars or boxes of its series, or else across the plot.
    fn span_guides(&self, canvas: &mut Canvas, spans: &[(&str, Span)], panel: &Panel, palette: &Palette) {
        for guide in &panel.guides {
            let is_own = |(name, span): &&(&str, Span)| {
                let is_in_group = guide.group.is_none_or(|group| group == span.middle as usize);
                !guide.on_x && guide.series.as_deref() == Some(name) && is_in_group
            };
            let own: Vec<Span> = spans.iter().filter(is_own).map(|(_, span)| *span).collect();
            if own.is_empty() && guide.group.is_none() {
                self.guides(canvas, [guide], panel, palette);
            }
            for span in own.into_iter().filter(|_| self.scale.place(guide.value).is_some()) {
                Stroke::of(guide, panel, palette).draw(canvas, self.across(span, guide.value));
            }
        }
    }
}

/// Draws bars, and returns where the chart ends.
pub fn bars(canvas: &mut Canvas, panel: &Panel, groups: &[BarGroup], palette: &Palette, slot: Slot) -> f64 {
    let values = groups.iter().flat_map(|group| &group.bars).flat_map(|bar| extent(bar.1));
    let scale = Scale::around(&panel.y, values.chain(guides::values(panel, false))).with_zero();
    let names: Vec<&str> = groups.iter().map(|group| group.name.as_str()).collect();
    let most = groups.iter().map(|group| group.bars.len()).max().unwrap_or(0).max(1);
    let plot = CategoryPlot::draw_to_fit(canvas, panel, &names, most, scale, slot);
    let pitch = (0.8 / most as f64).min(THICKEST_BAR / plot.thickness());
    let mut spans = Vec::new();
    for (band, group) in groups.iter().enumerate() {
        for (index, (name, height)) in group.bars.iter().enumerate() {
            let middle = band as f64 + 0.5 + pitch * (index as f64 - (group.bars.len() - 1) as f64 / 2.0);
            let span = Span { middle, half: pitch * 0.46 };
            spans.push((name.as_str(), span));
            if scale.place(height.value).is_none() {
                continue;
            }
            let (style, bar) = (palette.style(name), plot.rect(span, 0.0, height.value));
            canvas.fill(bar, style.colour, 1.0);
            if let Some(at) = plot.marker_point(span, height.value).filter(|_| most > 1) {
                style.in_colour(PAPER).mark(canvas, at, 2.6, 1.0);
            }
            for end in extent(*height).skip(1).filter(|end| !end.is_nan()) {
                plot.whisker(canvas, span, height.value, end, INK);
            }
        }
    }
    canvas.line(&[plot.point(0.0, 0.0), plot.point(plot.count, 0.0)], MUTED, 1.0);
    plot.span_guides(canvas, &spans, panel, palette);
    plot.end()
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
    let plot = CategoryPlot::draw_to_fit(canvas, panel, &names, 2, scale, slot);
    let half = (THICKEST_BAR / 2.0 / plot.thickness()).min(0.3);
    let spans: Vec<(&str, Span)> =
        (0..).zip(&names).map(|(band, &name)| (name, Span { middle: f64::from(band) + 0.5, half })).collect();
    for (sample, &(name, span)) in samples.iter().zip(&spans) {
        let mut sorted: Vec<f64> =
            sample.values.iter().copied().filter(|&value| scale.place(value).is_some()).collect();
        sorted.sort_unstable_by(f64::total_cmp);
        let Some([least, lower, median, upper, greatest]) = box_statistics(&sorted) else { continue };
        let (style, body) = (palette.style(name), plot.rect(span, lower, upper));
        canvas.fill(body, style.colour, 0.3);
        canvas.outline(body, style.colour, 1.2);
        plot.whisker(canvas, span, lower, least, style.colour);
        plot.whisker(canvas, span, upper, greatest, style.colour);
        canvas.line(&plot.across(span, median), style.colour, 2.4);
        let outliers = sorted.iter().filter(|value| !(least..=greatest).contains(value));
        let mut spots: Vec<Point> = outliers.map(|&value| plot.point(span.middle, value)).collect();
        spots.dedup_by_key(|spot| (spot.0.round(), spot.1.round()));
        spots.into_iter().for_each(|spot| style.mark(canvas, spot, 2.3, 0.8));
    }
    canvas.note("Boxes show the median and quartiles. Whiskers reach the last value within 1.5 box lengths.");
    plot.span_guides(canvas, &spans, panel, palette);
    plot.end()
}

/// The low whisker, the three quartiles and the high whisker.
fn box_statistics(sorted: &[f64]) -> Option<[f64; 5]> {
    let last = sorted.len().checked_sub(1)?;
    let [lower, median, upper] = [0.25, 0.5, 0.75].map(|share| {
        let place = share * last as f64;
        let (below, above) = (sorted[place as usize], sorted[place.ceil() as usize]);
        below + (above - below) * place.fract()
    });
    let limit = 1.5 * (upper - lower);
    let least = sorted.iter().find(|&&value| value >= lower - limit)?;
    let greatest = sorted.iter().rfind(|&&value| value <= upper + limit)?;
    Some([least.min(lower), lower, median, upper, greatest.max(upper)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whiskers_stop_short_of_outliers() {
        assert_eq!(box_statistics(&[1.0, 2.0, 3.0, 4.0, 5.0, 100.0]), Some([1.0, 2.25, 3.5, 4.75, 5.0]));
        assert_eq!(box_statistics(&[7.0]), Some([7.0; 5]));
        assert_eq!(box_statistics(&[]), None);
    }
}
