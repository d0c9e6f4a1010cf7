//! Exact sums of money.

/// A sum of money in whole millionths, so that 0.1 and 0.2 make 0.3 in any order.
#[derive(Debug, Clone, Copy, Default)]
pub struct Money(f64);

impl Money {
    const PARTS: f64 = 1e6;

    pub fn over(self, divisor: f64) -> f64 {
        self.0 / (Self::PARTS * divisor)
    }
}

impl From<f64> for Money {
    fn from(amount: f64) -> Self {
        Self((amount * Self::PARTS).round())
    }
}

impl std::ops::AddAssign for Money {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl FromIterator<f64> for Money {
    fn from_iter<I: IntoIterator<Item = f64>>(amounts: I) -> Self {
        Self(amounts.into_iter().fold(0.0, |sum, amount| sum + Self::from(amount).0))
    }
}
