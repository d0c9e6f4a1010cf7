//! Lays out a plot inside its axes, and draws them.

use super::canvas::{Align, Canvas, GRID, INK, MUTED, Point, Rect};
use super::font::{BODY, SMALL};
use super::scale::{Scale, Tick};

const TICK: f64 = 4.0;
/// The space between a label and what it labels.
pub const GAP: f64 = 6.0;

/// The room for a chart. `height` is the plot's own; labels go below it.
#[derive(Clone, Copy)]
pub struct Slot {
    pub left: f64,
    pub right: f64,
    pub top: f64,
    pub height: f64,
}

impl Slot {
    pub fn width(self) -> f64 {
        self.right - self.left
    }
}

/// What an axis shows: numbers on a scale, or the names of categories.
#[derive(Clone, Copy)]
pub enum Side<'a> {
    Numbers(Scale<'a>),
    /// The axis's label, and names that each take an equal band.
    Names(&'a str, &'a [&'a str]),
}

impl Side<'_> {
    fn label(&self) -> &str {
        match self {
            Self::Numbers(scale) => scale.label(),
            Self::Names(label, _) => label,
        }
    }
}

/// The area inside a pair of axes.
#[derive(Clone, Copy)]
pub struct Plot {
    pub area: Rect,
    /// Where the labels under it end.
    pub end: f64,
}

impl Plot {
    /// What is left of `slot` beside the y axis's title and labels.
    pub fn area(slot: Slot, y: Side) -> Rect {
        const LEAST_LABEL_WIDTH: f64 = 28.0;
        let labels = match y {
            Side::Numbers(scale) => SMALL.widest(y_ticks(scale, slot.height).iter().map(|tick| &tick.label)),
            Side::Names(_, names) => SMALL.widest(row_names(names, slot).iter().flat_map(|(_, lines)| lines)),
        };
        let title = BODY.height(&BODY.wrap(y.label(), slot.height, 2));
        let left = (slot.left + title + GAP + labels.max(LEAST_LABEL_WIDTH) + GAP + TICK).round();
        Rect { left, top: slot.top, right: (slot.right - GAP).round(), bottom: slot.top + slot.height }
    }

    /// Draws both axes with their grid lines and labels.
    pub fn draw(canvas: &mut Canvas, slot: Slot, x: Side, y: Side) -> Self {
        let area = Self::area(slot, y);
        let (centre, middle) = area.centre();
        let y_title = BODY.wrap(y.label(), slot.height, 2);
        canvas.lines(&y_title, (slot.left, middle), Align::UpwardCentre, BODY, INK);
        match y {
            Side::Numbers(scale) => draw_y_ticks(canvas, area, scale),
            Side::Names(_, names) => draw_y_names(canvas, area, names, slot),
        }
        let mut end = match x {
            Side::Numbers(scale) => {
                let ticks = x_ticks(scale, area, slot.right);
                for x in ticks.iter().map(|tick| area.left + tick.at * area.width()) {
                    canvas.line(&[(x, area.top), (x, area.bottom)], GRID, 0.8);
                }
                draw_x_ticks(canvas, area, &ticks)
            }
            Side::Names(_, names) => draw_x_names(canvas, area, names),
        };
        let x_title = BODY.wrap(x.label(), area.width(), 2);
        end += canvas.lines(&x_title, (centre, end + 3.0), Align::Centre, BODY, INK);
        if matches!((x, y), (Side::Numbers(_), _) | (_, Side::Numbers(_))) {
            let spines = [(area.left, area.top), (area.left, area.bottom), (area.right, area.bottom)];
            canvas.line(&spines, MUTED, 1.0);
        }
        note_missing_values(canvas, area, [x, y]);
        Self { area, end: end + GAP }
    }

    /// The point at these fractions of the plot, from its lower left corner.
    pub fn point(&self, x: f64, y: f64) -> Point {
        (self.area.left + x * self.area.width(), self.area.bottom - y * self.area.height())
    }
}

/// Adds a footnote if some values cannot be drawn, and writes "no data" if none can.
fn note_missing_values(canvas: &mut Canvas, area: Rect, sides: [Side; 2]) {
    let scales = sides.map(|side| if let Side::Numbers(scale) = side { Some(scale) } else { None });
    if scales.iter().flatten().any(|scale| scale.left_out > 0) {
        canvas.note("Values that are undefined, or that the axis cannot show, are left out.");
    }
    if scales.iter().flatten().any(|scale| scale.is_empty) {
        canvas.text("no data", area.centre(), Align::Centre, BODY, MUTED);
    }
}

/// The finest ticks, of at most `most` steps, in which each is `clear` of the next.
fn finest_ticks(scale: Scale, most: f64, clear: impl Fn(&Tick, &Tick) -> bool) -> Vec<Tick> {
    let mut choices = (1..=most.max(4.0) as usize).rev().map(|steps| scale.ticks(steps));
    choices.find(|ticks| ticks.windows(2).all(|pair| clear(&pair[0], &pair[1]))).unwrap_or_default()
}

fn y_ticks(scale: Scale, height: f64) -> Vec<Tick> {
    finest_ticks(scale, (height / 28.0).min(9.0), |a, b| (b.at - a.at) * height >= SMALL.line_height())
}

/// Ticks along the bottom of `area`, whose labels neither overlap nor reach to the right of `limit`.
pub fn x_ticks(scale: Scale, area: Rect, limit: f64) -> Vec<Tick> {
    let half = |tick: &Tick| SMALL.width(&tick.label) / 2.0;
    let clear = |a: &Tick, b: &Tick| (b.at - a.at) * area.width() >= half(a) + half(b) + 2.0 * GAP;
    let mut ticks = finest_ticks(scale, (area.width() / 24.0).min(12.0), clear);
    ticks.retain(|tick| {
        let x = area.left + tick.at * area.width();
        x + half(tick) <= limit + 2.0 && x - half(tick) >= area.left - 40.0
    });
    ticks
}

fn draw_y_ticks(canvas: &mut Canvas, area: Rect, scale: Scale) {
    for tick in y_ticks(scale, area.height()) {
        let y = area.bottom - tick.at * area.height();
        canvas.line(&[(area.left, y), (area.right, y)], GRID, 0.8);
        canvas.line(&[(area.left - TICK, y), (area.left, y)], MUTED, 1.0);
        canvas.text(&tick.label, (area.left - TICK - 3.0, y), Align::Right, SMALL, INK);
    }
}

/// Draws ticks under `area`, and returns where their labels end.
pub fn draw_x_ticks(canvas: &mut Canvas, area: Rect, ticks: &[Tick]) -> f64 {
    let y = area.bottom + GAP + SMALL.line_height() / 2.0;
    for tick in ticks {
        let x = area.left + tick.at * area.width();
        canvas.line(&[(x, area.bottom), (x, area.bottom + TICK)], MUTED, 1.0);
        canvas.text(&tick.label, (x, y), Align::Centre, SMALL, INK);
    }
    area.bottom + GAP + SMALL.line_height()
}

/// The widest that a row's name may be.
pub fn row_name_width(slot: Slot) -> f64 {
    slot.width() * 0.36
}

/// With bands this thin, only every nth name has room for a line of text. Returns n.
fn stride(band: f64) -> usize {
    ((SMALL.size + 1.0) / band).ceil().max(1.0) as usize
}

fn note_stride(canvas: &mut Canvas, band: f64) {
    if stride(band) > 1 {
        canvas.note(format!("One name in {} is shown.", stride(band)));
    }
}

/// The rows that have room for a name, and the lines of it.
fn row_names(names: &[&str], slot: Slot) -> Vec<(usize, Vec<String>)> {
    let band = slot.height / names.len().max(1) as f64;
    let most_lines = ((band / SMALL.line_height()) as usize).clamp(1, 3);
    let shown = names.iter().enumerate().step_by(stride(band));
    shown.map(|(row, name)| (row, SMALL.wrap(name, row_name_width(slot), most_lines))).collect()
}

fn draw_y_names(canvas: &mut Canvas, area: Rect, names: &[&str], slot: Slot) {
    let band = area.height() / names.len().max(1) as f64;
    for (row, lines) in row_names(names, slot) {
        let top = area.top + (row as f64 + 0.5) * band - SMALL.height(&lines) / 2.0;
        canvas.lines(&lines, (area.left - GAP, top), Align::Right, SMALL, INK);
    }
    note_stride(canvas, band);
}

/// The names wrapped to stand horizontally under a plot this wide, if they all fit whole.
pub fn horizontal_names(names: &[&str], width: f64) -> Option<Vec<Vec<String>>> {
    const MOST_LINES: usize = 3;
    let room = width / names.len().max(1) as f64 - GAP;
    let fit = |name: &&str| {
        let lines = (SMALL.longest_word(name) <= room).then(|| SMALL.wrap(name, room, MOST_LINES + 1))?;
        (lines.len() <= MOST_LINES).then_some(lines)
    };
    names.iter().map(fit).collect()
}

/// Draws names under `area`, horizontal if they fit and rotated if not. Returns where they end.
fn draw_x_names(canvas: &mut Canvas, area: Rect, names: &[&str]) -> f64 {
    const LONGEST_UPWARD: f64 = 170.0;
    let band = area.width() / names.len().max(1) as f64;
    let middle = |index: usize| area.left + (index as f64 + 0.5) * band;
    let top = area.bottom + GAP;
    let mut depth: f64 = 0.0;
    if let Some(wrapped) = horizontal_names(names, area.width()) {
        for (index, lines) in wrapped.iter().enumerate() {
            depth = depth.max(canvas.lines(lines, (middle(index), top), Align::Centre, SMALL, INK));
        }
        return top + depth;
    }
    for (index, name) in names.iter().enumerate().step_by(stride(band)) {
        let lines = SMALL.wrap(name, LONGEST_UPWARD, ((band / SMALL.line_height()) as usize).clamp(1, 3));
        canvas.lines(&lines, (middle(index) - SMALL.height(&lines) / 2.0, top), Align::UpwardEnd, SMALL, INK);
        depth = depth.max(SMALL.widest(&lines));
    }
    note_stride(canvas, band);
    top + depth + 2.0
}
