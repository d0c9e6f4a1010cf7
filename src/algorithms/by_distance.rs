//! What the algorithms that need only distances share: they take rows, mixed rows, or the distances themselves.

use super::Model;
use crate::data::{Input, InputKind};
use crate::numeric::{Distance, NOISE, Points, Space, argmin};
use crate::{Error, Result};

/// Where an algorithm gets the distance between two rows.
pub(super) enum Distances<'a> {
    /// It measures these rows in this space.
    Measured(Points<'a>, Space),
    /// It looks it up in this square matrix.
    Given(Points<'a>),
}

impl<'a> Distances<'a> {
    /// Whether an algorithm with this `distance` takes a `kind` of input. A matrix leaves nothing to choose, so
    /// any distance but the default would be ignored.
    pub fn suit(distance: Distance, kind: &InputKind) -> bool {
        match kind {
            InputKind::Rows => true,
            InputKind::Mixed(_) => distance == Distance::Gower,
            InputKind::Distances => distance == Distance::default(),
        }
    }

    pub fn of(distance: Distance, input: Input<'a>) -> Result<Self> {
        match input {
            Input::Rows(points) => Ok(Self::Measured(points, Space::fit(distance, points))),
            Input::Mixed { values, is_categorical } if distance == Distance::Gower => {
                Ok(Self::Measured(values, Space::of_mixed(values, is_categorical)?))
            }
            Input::Mixed { .. } => Err(Error::new("rows with categories need `distance: gower`")),
            Input::Distances(matrix) => Ok(Self::Given(matrix)),
        }
    }
}

impl Model {
    /// For a model of a matrix, whose new rows are their distances to the training rows. Puts each with the nearest
    /// of the training rows `anchors`, or in the noise if none is within `radius`.
    pub(super) fn predicting_by_distances(self, anchors: Vec<usize>, radius: f64) -> Self {
        self.predicting(move |model, _, new| {
            let label =
                |row| nearest_within(row, &anchors, radius).map_or(NOISE, |at| model.labels[anchors[at]]);
            new.rows().map(label).collect()
        })
    }
}

/// The position among `anchors` of the nearest within `radius`, for a row with these `distances` to all rows.
pub(super) fn nearest_within(distances: &[f64], anchors: &[usize], radius: f64) -> Option<usize> {
    argmin(anchors.iter().map(|&anchor| distances[anchor])).filter(|&at| distances[anchors[at]] <= radius)
}
