//! The finished tree of merges: its cuts and its figure.

use crate::exhibit::{Axis, Chart, Figure, Guide, Heading, Merge, Panel};
use crate::numeric::neighbors::{DisjointSets, Link};

/// The most leaves that the figure shows.
const LEAVES: usize = 30;

/// Every merge, in order. A merge names a row of each of its two clusters.
pub(super) struct Dendrogram {
    pub links: Vec<Link>,
    pub distinct_rows: usize,
}

impl Dendrogram {
    fn rows(&self) -> usize {
        self.links.len() + 1
    }

    /// The labels before the last `k - 1` merges, numbered in the order of their first rows.
    pub fn cut(&self, k: usize) -> Vec<i32> {
        let sets = DisjointSets::new(self.rows());
        for link in &self.links[..self.rows() - k] {
            sets.join(link.low, link.high);
        }
        sets.labels(0..self.rows())
    }

    /// The height at which `k` clusters become one fewer.
    pub fn height_of_next_merge(&self, k: usize) -> Option<f64> {
        self.links.get(self.rows() - k).map(|link| link.distance)
    }

    /// The top merges, if there are any, with the cut that gave `k` clusters and their `labels`.
    pub fn figure(&self, k: usize, labels: &[i32]) -> Option<Figure> {
        let count = Some(self.distinct_rows.min(LEAVES)).filter(|&count| count > 1)?;
        let leaf_of = self.cut(count);
        let mut leaves = vec![(0, 0); count];
        for (&leaf, &cluster) in leaf_of.iter().zip(labels) {
            leaves[leaf as usize] = (cluster, leaves[leaf as usize].1 + 1);
        }
        let name =
            |(cluster, rows)| if k <= count { format!("{cluster} ({rows})") } else { format!("({rows})") };
        let leaves = leaves.into_iter().map(name).collect();

        let (sets, mut nodes) = (DisjointSets::new(count), Vec::from_iter(0..count));
        let mut merges = Vec::new();
        for link in &self.links[self.rows() - count..] {
            let [a, b] = [link.low, link.high].map(|row| sets.root(leaf_of[row] as usize));
            merges.push(Merge { left: nodes[a.min(b)], right: nodes[a.max(b)], height: link.distance });
            sets.join(a, b);
            nodes[a.min(b)] = count + merges.len() - 1;
        }

        let across = Axis::Plain(if k <= count { "cluster (rows)" } else { "(rows)" }.to_owned());
        let mut panel =
            Panel::new(across, Axis::Plain("height".to_owned()), Chart::Dendrogram { leaves, merges });
        panel.guides.extend(self.cut_height(k).map(|value| Guide {
            label: format!("cut into {k} clusters"),
            value,
            on_x: false,
            series: None,
            group: None,
        }));
        let caption = format!("The last {} of {} merges.", count - 1, self.links.len());
        Some(Figure { heading: Heading::new("dendrogram", "Dendrogram", caption), panels: vec![panel] })
    }

    /// A height that parts the merges made from those not made. Ties and inversions may leave none.
    fn cut_height(&self, k: usize) -> Option<f64> {
        let (made, unmade) = self.links.split_at(self.rows() - k);
        let below = made.iter().map(|link| link.distance).fold(0.0, f64::max);
        let above = unmade.iter().map(|link| link.distance).reduce(f64::min)?;
        (below < above).then(|| below.midpoint(above))
    }
}
