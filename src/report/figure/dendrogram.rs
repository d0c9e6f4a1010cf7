//! Dendrograms. Nodes are numbered as in scipy: the leaves first, then one for each merge.

use super::axes::Slot;
use super::canvas::{Canvas, INK};
use super::categories::CategoryPlot;
use super::font::SMALL;
use super::guides;
use super::palette::Palette;
use super::scale::Scale;
use crate::exhibit::{Merge, Panel};

/// Of a tree with more leaves than this, only the top is drawn.
const MOST_LEAVES: usize = 120;

/// Draws the tree, and returns where the chart ends.
pub fn draw(
    canvas: &mut Canvas,
    panel: &Panel,
    leaves: &[String],
    merges: &[Merge],
    palette: &Palette,
    slot: Slot,
) -> f64 {
    let sizes = sizes(leaves.len(), merges);
    if sizes.len() < leaves.len() + merges.len() {
        canvas.note("Some merges do not form a tree, and are left out.");
    }
    let merges = &merges[..sizes.len() - leaves.len()];
    let room = (slot.width() / SMALL.line_height() * 0.7) as usize;
    let hidden = if leaves.len() > MOST_LEAVES { merges.len().saturating_sub(room) } else { 0 };
    if hidden > 0 {
        canvas.note(format!(
            "The top of a tree of {} leaves. Brackets count the leaves below a branch.",
            leaves.len()
        ));
    }
    let (first_shown, shown) = (leaves.len() + hidden, &merges[hidden..]);
    let tips = tips(leaves.len(), merges, first_shown);
    let names: Vec<String> = tips
        .iter()
        .map(|&tip| leaves.get(tip).cloned().unwrap_or_else(|| format!("({})", sizes[tip])))
        .collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let heights = shown.iter().map(|merge| merge.height).chain(guides::values(panel, false));
    let plot = CategoryPlot::draw(canvas, panel, &names, Scale::around(&panel.y, heights).with_zero(), slot);

    let mut places = vec![(0.0, 0.0); sizes.len()];
    tips.iter().enumerate().for_each(|(band, &tip)| places[tip] = (band as f64 + 0.5, 0.0));
    for (node, merge) in (first_shown..).zip(shown) {
        let (left, right) = (places[merge.left], places[merge.right]);
        let corners = [left, (left.0, merge.height), (right.0, merge.height), right];
        canvas.line(&corners.map(|(along, height)| plot.point(along, height)), INK, 1.1);
        places[node] = ((left.0 + right.0) / 2.0, merge.height);
    }
    plot.guides(canvas, &panel.guides, panel, palette);
    plot.end()
}

/// The number of leaves under each node. It stops at the first merge that is invalid, because one
/// of its nodes does not exist yet or has been merged already.
fn sizes(leaves: usize, merges: &[Merge]) -> Vec<usize> {
    let mut sizes = vec![1; leaves];
    let mut unmerged = vec![true; leaves];
    for merge in merges {
        if ![merge.left, merge.right].iter().all(|&node| unmerged.get_mut(node).is_some_and(std::mem::take)) {
            break;
        }
        sizes.push(sizes[merge.left] + sizes[merge.right]);
        unmerged.push(true);
    }
    sizes
}

/// The nodes below `first_shown` at which the drawn branches end, from left to right.
fn tips(leaves: usize, merges: &[Merge], first_shown: usize) -> Vec<usize> {
    let mut is_root = vec![true; leaves + merges.len()];
    for merge in merges {
        (is_root[merge.left], is_root[merge.right]) = (false, false);
    }
    let mut pending: Vec<usize> = (0..is_root.len()).rev().filter(|&node| is_root[node]).collect();
    let mut tips = Vec::new();
    while let Some(node) = pending.pop() {
        if node < first_shown {
            tips.push(node);
        } else {
            pending.extend([merges[node - leaves].right, merges[node - leaves].left]);
        }
    }
    tips
}
