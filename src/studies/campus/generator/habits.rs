//! The invented kinds of student, and the campus that they eat on.
//!
//! Sizes, canteen shares, peak times and price levels follow what is published about the data.
//! The personas are ours, and owe nothing to the paper's clusters.

use rand::RngExt;

use crate::numeric::{Rng, normal};

/// A kind of student. Each card strays from its persona, so the kinds overlap.
#[derive(Clone, Copy)]
pub struct Persona {
    pub name: &'static str,
    pub share: f64,
    /// How often they eat in a canteen, against the average.
    pub appetite: f64,
    /// What they pay, against the average.
    pub price: f64,
    /// The chance of shopping on a day.
    pub shopping: f64,
    /// The usual top-up, in yuan.
    pub top_up: f64,
}

pub const PERSONAS: [Persona; 4] = [
    Persona { name: "regular", share: 0.42, appetite: 1.05, price: 1.0, shopping: 0.19, top_up: 100.0 },
    Persona { name: "thrifty", share: 0.20, appetite: 1.7, price: 0.8, shopping: 0.12, top_up: 70.0 },
    Persona { name: "off-campus", share: 0.26, appetite: 0.4, price: 1.1, shopping: 0.11, top_up: 70.0 },
    Persona { name: "comfortable", share: 0.12, appetite: 1.1, price: 1.4, shopping: 0.5, top_up: 220.0 },
];

/// As the records and as the paper name them.
pub const CANTEENS: [(&str, &str); 5] = [
    ("第一食堂", "First"),
    ("第二食堂", "Second"),
    ("第三食堂", "Third"),
    ("第四食堂", "Fourth"),
    ("第五食堂", "Fifth"),
];

/// The other places: name, share of the visits, and usual price in yuan.
pub const SHOPS: [(&str, f64, f64); 4] = [
    ("好利来食品店", 0.63, 3.0),
    ("红太阳超市", 0.27, 4.5),
    ("水电缴费处", 0.07, 12.0),
    ("医务室", 0.03, 9.0),
];

/// A time of day at which people come to the canteens.
pub struct Sitting {
    /// The average student's chance of coming: on a workday, and on a rest day.
    pub chance: [f64; 2],
    /// The peak and the spread of arrivals, in minutes: on a workday, and on a rest day.
    pub arrivals: [(f64, f64); 2],
    /// The usual price of the whole meal, in yuan.
    pub price: f64,
    pub canteen_shares: [f64; 5],
}

pub const SITTINGS: [Sitting; 5] = [
    Sitting {
        chance: [0.345, 0.17],
        arrivals: [(445.0, 14.0), (490.0, 35.0)],
        price: 2.9,
        canteen_shares: [0.17, 0.50, 0.008, 0.002, 0.32],
    },
    Sitting {
        chance: [0.05, 0.03],
        arrivals: [(575.0, 8.0), (590.0, 30.0)],
        price: 2.9,
        canteen_shares: [0.15, 0.65, 0.0, 0.0, 0.2],
    },
    Sitting {
        chance: [0.53, 0.30],
        arrivals: [(710.0, 16.0), (705.0, 26.0)],
        price: 7.3,
        canteen_shares: [0.11, 0.20, 0.18, 0.28, 0.23],
    },
    Sitting {
        chance: [0.05, 0.02],
        arrivals: [(980.0, 9.0), (990.0, 18.0)],
        price: 5.0,
        canteen_shares: [0.1, 0.45, 0.05, 0.05, 0.35],
    },
    Sitting {
        chance: [0.39, 0.26],
        arrivals: [(1080.0, 28.0), (1070.0, 30.0)],
        price: 7.0,
        canteen_shares: [0.11, 0.22, 0.17, 0.29, 0.21],
    },
];

/// A position in `weights`, drawn in proportion to them.
pub fn weighted_index(weights: &[f64], rng: &mut Rng) -> usize {
    let mut left = rng.random::<f64>() * weights.iter().sum::<f64>();
    let is_hit = |weight: &f64| {
        left -= weight;
        left < 0.0
    };
    weights.iter().position(is_hit).unwrap_or(0)
}

/// A log-normal factor whose median is 1.
pub fn log_normal(spread: f64, rng: &mut Rng) -> f64 {
    libm::exp(spread * normal(rng))
}
