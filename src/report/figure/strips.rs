//! The figure of verdicts: a row for each claim, with the published value against our band, which is
//! a prediction interval for a value and a confidence interval for a lead. Each row has a scale of its own.

use super::axes::{GAP, Slot};
use super::canvas::{Align, Canvas, Colour, GRID, INK, MUTED, PAPER, Point, Rect};
use super::font::SMALL;
use super::points::extent;
use crate::exhibit::{Strip, Verdict};

const BAND: Colour = Colour(0x5f7d98);
const LEAST_HEIGHT: f64 = 19.0;
/// A row spans at least this share of its value, so that a near miss looks near.
const LEAST_SPAN: f64 = 0.2;
/// Narrower than this, a claim's name goes above its row.
const NARROW: f64 = 500.0;

/// The x at which each column starts, and at which the last ends. `track` is where the marks go.
struct Columns {
    name: f64,
    track: (f64, f64),
    published: f64,
    ours: f64,
    verdict: f64,
    end: f64,
    is_stacked: bool,
}

/// The colours that the page's style sheet gives the verdicts, and swaps in dark mode.
fn colour(verdict: Option<Verdict>) -> Colour {
    match verdict {
        Some(Verdict::Reproduced) => Colour(0x11703f),
        Some(Verdict::Consistent) => Colour(0x0b62a4),
        Some(Verdict::Inconclusive) => Colour(0x855a00),
        Some(Verdict::Close) => Colour(0xb84a00),
        Some(Verdict::Contradicted) => Colour(0xb31c2e),
        Some(Verdict::Untestable) => MUTED,
        None => Colour(0x74449f),
    }
}

/// Draws the rows, and returns where they end.
pub fn draw(canvas: &mut Canvas, strips: &[Strip], slot: Slot) -> f64 {
    let columns = Columns::new(slot);
    let mut top = legend(canvas, strips, slot) + GAP;
    for (title, x) in [("Published", columns.published), ("Ours", columns.ours), ("Verdict", columns.verdict)]
    {
        canvas.text(title, (x, top + SMALL.line_height() / 2.0), Align::Left, SMALL, MUTED);
    }
    top += SMALL.line_height() + 3.0;
    canvas.line(&[(slot.left, top), (slot.right, top)], MUTED, 1.0);
    for strip in strips {
        top = columns.row(canvas, strip, top);
        canvas.line(&[(slot.left, top), (slot.right, top)], GRID, 1.0);
    }
    top
}

/// Draws the legend, and returns where it ends.
fn legend(canvas: &mut Canvas, strips: &[Strip], slot: Slot) -> f64 {
    const WIDTH: f64 = 26.0;
    let entries = [
        (None, "our figure, in its band"),
        (Some(false), "the published value"),
        (Some(true), "the lead to be passed"),
    ];
    let (mut x, mut y) = (slot.left, slot.top);
    for (kind, words) in entries {
        if kind.is_some_and(|is_threshold| strips.iter().all(|strip| strip.is_threshold != is_threshold)) {
            continue;
        }
        if x + WIDTH + GAP + SMALL.width(words) > slot.right {
            (x, y) = (slot.left, y + LEAST_HEIGHT);
        }
        let end = match kind {
            Some(is_threshold) => draw_published(canvas, (x + 5.0, y), is_threshold, INK) + 5.0,
            None => {
                draw_ours(canvas, (x, x + WIDTH), (x + WIDTH / 2.0, y));
                x + WIDTH
            }
        };
        canvas.text(words, (end + GAP, y), Align::Left, SMALL, INK);
        x = end + GAP + SMALL.width(words) + 3.0 * GAP;
    }
    y + SMALL.line_height() / 2.0
}

/// Draws our interval as a band, and our figure as a tick.
fn draw_ours(canvas: &mut Canvas, (from, to): (f64, f64), (x, y): Point) {
    canvas.fill(Rect::between((from.min(x - 1.5), y - 4.5), (to.max(x + 1.5), y + 4.5)), BAND, 0.4);
    canvas.line(&[(x, y - 6.5), (x, y + 6.5)], INK, 1.2);
}

/// Draws a diamond, or for a threshold an arrow to the side that the claim needs. Returns its x.
fn draw_published(canvas: &mut Canvas, (x, y): Point, is_threshold: bool, colour: Colour) -> f64 {
    let corners = |size: f64| match is_threshold {
        true => vec![(x, y - size), (x + 1.3 * size, y), (x, y + size)],
        false => vec![(x, y - size), (x + size, y), (x, y + size), (x - size, y)],
    };
    canvas.polygon(&corners(5.4), PAPER, 1.0);
    canvas.polygon(&corners(4.4), colour, 1.0);
    x
}

impl Columns {
    fn new(slot: Slot) -> Self {
        let (at, is_stacked) = (|share: f64| slot.left + share * slot.width(), slot.width() < NARROW);
        let [track, track_end, published, ours, verdict] =
            if is_stacked { [0.02, 0.29, 0.32, 0.5, 0.78] } else { [0.43, 0.605, 0.625, 0.72, 0.895] }
                .map(at);
        Self {
            name: slot.left,
            track: (track, track_end),
            published,
            ours,
            verdict,
            end: slot.right,
            is_stacked,
        }
    }

    fn row(&self, canvas: &mut Canvas, strip: &Strip, mut top: f64) -> f64 {
        let name_end = if self.is_stacked { self.end } else { self.track.0 - 2.0 * GAP };
        let mut name = SMALL.wrap(&strip.name, name_end - self.name, 3);
        if self.is_stacked {
            top += canvas.lines(&std::mem::take(&mut name), (self.name, top + 3.0), Align::Left, SMALL, INK)
                + 1.0;
        }
        let verdict = strip.verdict.map_or("by reading", Verdict::name);
        let texts = [
            (name, self.name, INK),
            (SMALL.wrap(&strip.published_text, self.ours - self.published - GAP, 3), self.published, INK),
            (SMALL.wrap(&strip.ours_text, self.verdict - self.ours - GAP, 4), self.ours, INK),
            (vec![verdict.to_owned()], self.verdict, colour(strip.verdict)),
        ];
        let height = texts.iter().map(|(lines, ..)| SMALL.height(lines) + 5.0).fold(LEAST_HEIGHT, f64::max);
        let y = top + height / 2.0;
        for (lines, x, colour) in &texts {
            canvas.lines(lines, (*x, y - SMALL.height(lines) / 2.0), Align::Left, SMALL, *colour);
        }

        let place = self.scale(strip);
        for figure in &strip.ours {
            let (low, high) = figure.range.unwrap_or((figure.value, figure.value));
            draw_ours(canvas, (place(low), place(high)), (place(figure.value), y));
        }
        draw_published(canvas, (place(strip.published), y), strip.is_threshold, colour(strip.verdict));
        top + height
    }

    /// Where a value of `strip` lies on the track.
    fn scale(&self, strip: &Strip) -> impl Fn(f64) -> f64 {
        let ends = strip.ours.iter().copied().flat_map(extent);
        let (low, high) =
            ends.fold((strip.published, strip.published), |(low, high), it| (low.min(it), high.max(it)));
        let (middle, span) = (low.midpoint(high), (high - low).max(LEAST_SPAN * strip.published.abs()));
        let (left, right) = self.track;
        move |value| {
            let share = Some((value - middle) / span).filter(|share| share.is_finite()).unwrap_or(0.0);
            left.midpoint(right) + share * (right - left)
        }
    }
}
