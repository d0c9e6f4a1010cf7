//! Seeds that come from names, and draws that are the same on every machine.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

/// The random generator of every run. Draw from it with [`rand::RngExt`].
pub type Rng = rand_chacha::ChaCha8Rng;

/// A seed, from which independent ones are derived by name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seed([u8; 32]);

impl Seed {
    /// The seed that a user writes as a number.
    pub fn new(number: u64) -> Self {
        Self(blake3::hash(&number.to_le_bytes()).into())
    }

    /// A seed that depends on this one and on `name`, and on nothing else.
    #[must_use]
    pub fn derive(self, name: impl AsRef<[u8]>) -> Self {
        Self(blake3::keyed_hash(&self.0, name.as_ref()).into())
    }

    /// The seed of the `index`th of several like things.
    #[must_use]
    pub fn nth(self, index: usize) -> Self {
        self.derive((index as u64).to_le_bytes())
    }

    /// A generator that starts from this seed.
    pub fn rng(self) -> Rng {
        Rng::from_seed(self.0)
    }
}

/// A draw from the standard normal distribution, by Marsaglia's polar method.
/// The usual crates call the platform's logarithm, whose last bit varies.
pub fn normal(rng: &mut Rng) -> f64 {
    loop {
        let (x, y) = (2.0 * rng.random::<f64>() - 1.0, 2.0 * rng.random::<f64>() - 1.0);
        let radius = x * x + y * y;
        if radius > 0.0 && radius < 1.0 {
            return x * (-2.0 * libm::log(radius) / radius).sqrt();
        }
    }
}

/// The numbers below `len` in a random order.
pub fn permutation(len: usize, rng: &mut Rng) -> Vec<usize> {
    let mut order: Vec<usize> = (0..len).collect();
    order.shuffle(rng);
    order
}

/// `amount` different numbers below `len`, or all of them, in a random order.
pub fn sample(len: usize, amount: usize, rng: &mut Rng) -> Vec<usize> {
    rand::seq::index::sample(rng, len, amount.min(len)).into_vec()
}
