//! The checks that every algorithm should pass. `recluster check` and the tests both run them.
//!
//! The suite knows no algorithm by name. One to which a check does not apply says so itself, in
//! [`Algorithm::exemption`].

mod trials;

use super::Algorithm;
use crate::Error;
use trials::{Fault, Subject};

/// One thing that an algorithm should get right.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Check {
    /// One label a row, counted from 0, and at most k clusters.
    ValidLabels,
    /// The same seed gives the same result.
    SameSeed,
    /// So does another number of threads.
    SameAtAnyThreads,
    /// It finds three groups that lie far apart.
    ClearBlobs,
    /// It puts new rows from those groups in the right clusters.
    HeldOutRows,
    /// It finds them as well a billion units from the origin.
    FarFromOrigin,
    /// It finds groups in one column.
    OneColumn,
    /// It finds them beside a column that never varies.
    ConstantColumn,
    /// It takes k = 1.
    OneCluster,
    /// It takes a k as large as the number of rows.
    AsManyClustersAsRows,
    /// It ends when k is above the number of distinct rows.
    FewDistinctRows,
    /// It ends when all rows are the same.
    IdenticalRows,
}

/// How an algorithm fared in a check.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Finding {
    /// It passed.
    Passed,
    /// The check does not apply, for this reason.
    Exempt(String),
    /// It failed, in this way. See [`Check::remedy`].
    Failed(String),
}

impl Check {
    /// Every check, the most basic first.
    pub(crate) const ALL: [Self; 12] = [
        Self::ValidLabels,
        Self::SameSeed,
        Self::SameAtAnyThreads,
        Self::ClearBlobs,
        Self::HeldOutRows,
        Self::FarFromOrigin,
        Self::OneColumn,
        Self::ConstantColumn,
        Self::OneCluster,
        Self::AsManyClustersAsRows,
        Self::FewDistinctRows,
        Self::IdenticalRows,
    ];

    /// What is checked, in a few words.
    pub(crate) fn name(self) -> &'static str {
        self.wording().0
    }

    /// How a failure is usually mended.
    pub(crate) fn remedy(self) -> &'static str {
        self.wording().1
    }

    fn wording(self) -> (&'static str, &'static str) {
        match self {
            Self::ValidLabels => {
                ("valid labels", "It must end, and give each row one label from 0 to k − 1, or -1 for noise.")
            }
            Self::SameSeed => {
                ("same seed, same result", "Draw every random number from the seed that is given.")
            }
            Self::SameAtAnyThreads => {
                ("same bits at any thread count", "Add up fixed-size chunks in index order.")
            }
            Self::ClearBlobs => {
                ("clear blobs", "Check that the labels follow the rows' order, and that the fit converges.")
            }
            Self::HeldOutRows => {
                ("held-out rows", "Return centres in the order of the labels, or a rule that fits the model.")
            }
            Self::FarFromOrigin => {
                ("far from the origin", "Subtract rows before squaring, or centre the data first.")
            }
            Self::OneColumn => ("one column", "Do not assume a second column."),
            Self::ConstantColumn => {
                ("a constant column", "Guard each division by a column's range or variance.")
            }
            Self::OneCluster => ("k = 1", "Do not assume a second cluster."),
            Self::AsManyClustersAsRows => ("k = n", "Allow for clusters of one row."),
            Self::FewDistinctRows => {
                ("k above the distinct rows", "Allow for empty clusters, and return those that were found.")
            }
            Self::IdenticalRows => ("identical rows", "Allow for distances that are all zero."),
        }
    }

    /// Runs the check. A panic is a failure like any other.
    pub(crate) fn run(self, algorithm: &dyn Algorithm) -> Finding {
        let is_about_k = matches!(self, Self::OneCluster | Self::AsManyClustersAsRows);
        let exemption = match algorithm.exemption(self) {
            None if is_about_k && !algorithm.takes_k() => Some("it takes no k"),
            None if self == Self::SameAtAnyThreads && !algorithm.keeps_bits() => {
                Some("it does not promise the same bits")
            }
            own => own,
        };
        if let Some(reason) = exemption {
            return Finding::Exempt(reason.to_owned());
        }
        match Error::catching(|| Ok(Subject(algorithm).undergo(self))) {
            Ok(Ok(())) => Finding::Passed,
            Ok(Err(Fault::Unsuited)) => Finding::Exempt("its parameters are for other data".to_owned()),
            Ok(Err(Fault::Wrong(how))) => Finding::Failed(how),
            Err(panic) => Finding::Failed(panic.brief()),
        }
    }

    /// The reason, if this check asks for groups that angles cannot tell apart.
    pub(super) fn exemption_of(self, distance: crate::numeric::Distance) -> Option<&'static str> {
        let needs_position = matches!(self, Self::FarFromOrigin | Self::OneColumn | Self::ConstantColumn);
        (needs_position && distance == crate::numeric::Distance::Cosine)
            .then_some("the cosine sees only directions")
    }

    /// Whether passing takes finding the true groups, not just giving valid labels.
    pub(crate) fn asks_for_recovery(self) -> bool {
        matches!(
            self,
            Self::ClearBlobs
                | Self::HeldOutRows
                | Self::FarFromOrigin
                | Self::OneColumn
                | Self::ConstantColumn
        )
    }
}

#[cfg(test)]
mod tests;
