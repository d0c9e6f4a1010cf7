//! The steps of the cleaning, and a count for each. The generator plants faults by the same names.

/// The cleaning step that removes a row, or `Kept`. Steps run in this order, and the first that applies
/// counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Incomplete,
    Duplicate,
    OtherType,
    Night,
    HighCounter,
    UnknownCard,
    Kept,
}

impl Step {
    pub const ALL: [Self; 7] = [
        Self::Incomplete,
        Self::Duplicate,
        Self::OtherType,
        Self::Night,
        Self::HighCounter,
        Self::UnknownCard,
        Self::Kept,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Incomplete => "Incomplete",
            Self::Duplicate => "Duplicates",
            Self::OtherType => "Not purchases",
            Self::Night => "At night",
            Self::HighCounter => "High counter",
            Self::UnknownCard => "Unknown card",
            Self::Kept => "Kept",
        }
    }
}

/// How many rows ended at each [`Step`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Counts([usize; Step::ALL.len()]);

impl Counts {
    pub fn of(&self, step: Step) -> usize {
        self.0[step as usize]
    }

    pub fn add(&mut self, step: Step, rows: usize) {
        self.0[step as usize] += rows;
    }

    pub fn merge(&mut self, other: Self) {
        Step::ALL.into_iter().for_each(|step| self.add(step, other.of(step)));
    }

    pub fn total(&self) -> usize {
        self.0.iter().sum()
    }
}
