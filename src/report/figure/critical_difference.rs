//! The critical-difference diagram: mean ranks on one axis,
//! with a bar across each group that the tests do not tell apart.

use super::axes::{GAP, Slot};
use super::canvas::{Align, Canvas, INK, MUTED};
use super::font::{BODY, SMALL};
use super::palette::Palette;
use super::scale;
use crate::exhibit::{Panel, format_fixed};
use crate::numeric::ascending;

const BAR_PITCH: f64 = 11.0;
const TICK: f64 = 5.0;
/// How far a name's line reaches past the end of the axis.
const OVERHANG: f64 = 12.0;
/// The least room for a number on the axis.
const NUMBER_WIDTH: f64 = 26.0;

/// The axis, from rank 1 to the number of algorithms.
struct RankAxis {
    left: f64,
    right: f64,
    last: usize,
}

/// Draws the diagram, and returns where it ends. The better half is named on the left.
pub fn draw(
    canvas: &mut Canvas,
    panel: &Panel,
    ranks: &[(String, f64)],
    groups: &[Vec<usize>],
    palette: &Palette,
    slot: Slot,
) -> f64 {
    let label = |(name, rank): &(String, f64)| {
        BODY.wrap(&format!("{name} ({})", format_fixed(*rank, 2)), 0.28 * slot.width(), 4)
    };
    let labels: Vec<Vec<String>> = ranks.iter().map(label).collect();
    let margin = BODY.widest(labels.iter().flatten()) + GAP + OVERHANG;
    let axis = RankAxis { left: slot.left + margin, right: slot.right - margin, last: ranks.len().max(2) };
    let axis_y = axis.draw(canvas, scale::label(&panel.x), slot.top);

    let order = ascending(&ranks.iter().map(|&(_, rank)| rank).collect::<Vec<_>>());
    let (better, worse) = order.split_at(order.len().div_ceil(2));
    // From the outside in, so that no lines cross.
    let worse: Vec<usize> = worse.iter().rev().copied().collect();
    let sides = [
        (better, axis.left - OVERHANG, -GAP, Align::Right),
        (&worse, axis.right + OVERHANG, GAP, Align::Left),
    ];
    let mut bottom = axis_y;
    for (members, end, gap, align) in sides {
        let mut top = axis_y + BAR_PITCH * (groups.len() + 1) as f64;
        for &member in members {
            let (x, style) = (axis.place(ranks[member].1), palette.style(&ranks[member].0));
            let y = top + BODY.height(&labels[member]) / 2.0;
            canvas.line(&[(x, axis_y), (x, y), (end, y)], style.colour, 1.3);
            top += canvas.lines(&labels[member], (end + gap, top), align, BODY, INK) + GAP;
        }
        bottom = bottom.max(top);
    }
    for (group, row) in groups.iter().zip(1..) {
        let y = axis_y + BAR_PITCH * f64::from(row);
        let dots: Vec<_> = group.iter().filter_map(|&at| Some((axis.place(ranks.get(at)?.1), y))).collect();
        canvas.line(&dots, INK, 2.6);
        dots.iter().for_each(|&dot| canvas.disc(dot, 3.4, INK, 1.0));
    }
    bottom
}

impl RankAxis {
    fn place(&self, rank: f64) -> f64 {
        let share = (rank - 1.0) / (self.last - 1) as f64;
        self.left + share.clamp(0.0, 1.0) * (self.right - self.left)
    }

    /// Draws the title, the numbers and the line, and returns the line's y.
    fn draw(&self, canvas: &mut Canvas, title: &str, top: f64) -> f64 {
        canvas.text(title, ((self.left + self.right) / 2.0, top), Align::Centre, BODY, MUTED);
        let below_title = top + BODY.line_height();
        let (numbers, line) = (below_title + 2.0, below_title + SMALL.line_height());
        let stride = (NUMBER_WIDTH / (self.place(2.0) - self.left)).ceil().max(1.0) as usize;
        for rank in (1..=self.last).step_by(stride) {
            let x = self.place(rank as f64);
            canvas.text(&rank.to_string(), (x, numbers), Align::Centre, SMALL, MUTED);
            canvas.line(&[(x, line - TICK), (x, line)], MUTED, 1.0);
        }
        canvas.line(&[(self.left, line), (self.right, line)], MUTED, 1.0);
        line
    }
}
