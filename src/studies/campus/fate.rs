//! What can become of a record, and how many met each end.

/// What becomes of a row. Steps are taken in this order, and a row counts under the first that fits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Incomplete,
    Duplicate,
    OtherType,
    Night,
    HighCounter,
    UnknownCard,
    Kept,
}

impl Fate {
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

/// How many rows met each [`Fate`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Counts([usize; Fate::ALL.len()]);

impl Counts {
    pub fn of(&self, fate: Fate) -> usize {
        self.0[fate as usize]
    }

    pub fn add(&mut self, fate: Fate, rows: usize) {
        self.0[fate as usize] += rows;
    }

    pub fn merge(&mut self, other: Self) {
        Fate::ALL.into_iter().for_each(|fate| self.add(fate, other.of(fate)));
    }

    pub fn total(&self) -> usize {
        self.0.iter().sum()
    }
}
