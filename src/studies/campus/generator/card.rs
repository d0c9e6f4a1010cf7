//! One card's month: meals, shopping and top-ups, with the dirt that cleaning must find.

use rand::RngExt;

use super::habits::{CANTEENS, Persona, SHOPS, SITTINGS, Sitting, log_normal, weighted_index};
use crate::numeric::{Rng, normal};
use crate::studies::campus::steps::Step;

/// The first and last minute in which a visit starts. The last leaves time for all its swipes.
const OPEN: (f64, f64) = (360.0, 1420.0);

/// What all the cards share.
pub struct Setting {
    pub rest_days: Vec<bool>,
    pub dirt: f64,
    /// Each canteen's price factor. It is random, so that no correlation with popularity is built in.
    pub canteen_prices: [f64; CANTEENS.len()],
}

#[derive(Clone, Copy)]
pub enum Event {
    /// At one of the canteens, or at one of the shops, which are numbered after them.
    Purchase(u8),
    Deposit,
    Refund,
}

/// A row of the records. Money is in tenths of a yuan.
#[derive(Clone, Copy)]
pub struct Line {
    pub card: u32,
    pub day: u16,
    pub minute: u16,
    pub event: Event,
    pub amount: u32,
    pub balance: u32,
    pub counter: u32,
    /// The cleaning step at which the line should end.
    pub step: Step,
}

pub struct Card<'a> {
    /// The card as its last record left it.
    now: Line,
    is_student: bool,
    habits: Persona,
    /// How much the holder likes each canteen.
    tastes: [f64; CANTEENS.len()],
    setting: &'a Setting,
    lines: Vec<Line>,
    rng: Rng,
}

impl<'a> Card<'a> {
    pub fn new(card: u32, is_student: bool, persona: &Persona, setting: &'a Setting, mut rng: Rng) -> Self {
        let habits = Persona {
            appetite: persona.appetite * log_normal(0.25, &mut rng),
            price: persona.price * log_normal(0.12, &mut rng),
            shopping: persona.shopping * log_normal(0.5, &mut rng),
            top_up: persona.top_up * log_normal(0.3, &mut rng),
            ..*persona
        };
        let now = Line {
            card,
            day: 0,
            minute: 0,
            event: Event::Deposit,
            amount: 0,
            balance: (habits.top_up * rng.random_range(1.0..11.0)) as u32,
            counter: (700.0 * log_normal(0.7, &mut rng)) as u32,
            step: Step::Kept,
        };
        let tastes = CANTEENS.map(|_| log_normal(0.5, &mut rng));
        Self { now, is_student, habits, tastes, setting, lines: Vec::new(), rng }
    }

    pub fn history(mut self) -> Vec<Line> {
        for (day, &is_rest) in self.setting.rest_days.iter().enumerate() {
            for sitting in &SITTINGS {
                if self.happens((sitting.chance[usize::from(is_rest)] * self.habits.appetite).min(0.95)) {
                    self.eat(day, sitting, is_rest);
                }
            }
            if self.happens(self.habits.shopping) {
                self.shop(day);
            }
        }
        self.lines
    }

    fn eat(&mut self, day: usize, sitting: &Sitting, is_rest: bool) {
        let (peak, spread) = sitting.arrivals[usize::from(is_rest)];
        let minute = peak + spread * normal(&mut self.rng);
        self.arrive(day, minute);
        let weights: [f64; CANTEENS.len()] =
            std::array::from_fn(|at| sitting.canteen_shares[at] * self.tastes[at]);
        let canteen = weighted_index(&weights, &mut self.rng);
        let price = sitting.price * self.habits.price * self.setting.canteen_prices[canteen];
        let swipes = 1 + weighted_index(&[0.49, 0.35, 0.13, 0.03], &mut self.rng);
        for _ in 0..swipes {
            let yuan = price / swipes as f64 * log_normal(0.35, &mut self.rng);
            self.buy(canteen, yuan);
        }
    }

    fn shop(&mut self, day: usize) {
        let minute = self.rng.random_range(480.0..1350.0);
        self.arrive(day, minute);
        let shop = weighted_index(&SHOPS.map(|(_, share, _)| share), &mut self.rng);
        // Now and then somebody pays for a whole dormitory.
        let spread = if self.happens(0.02) { 1.8 } else { 0.6 };
        let yuan = SHOPS[shop].2 * self.habits.price * log_normal(spread, &mut self.rng);
        self.buy(CANTEENS.len() + shop, yuan.min(900.0));
    }

    /// A few terminals have the date wrong, so the clock and the counter disagree, as in real records.
    fn arrive(&mut self, day: usize, minute: f64) {
        let days = self.setting.rest_days.len();
        self.now.day = if self.happens(0.01) { self.rng.random_range(0..days) } else { day } as u16;
        self.now.minute = minute.clamp(OPEN.0, OPEN.1) as u16;
    }

    /// Prices go in steps of half a yuan, so some purchases repeat the minute and amount of the last.
    fn buy(&mut self, place: usize, yuan: f64) {
        let amount = 5 * (2.0 * yuan).round().max(1.0) as u32;
        if self.now.balance < amount + 100 {
            let top_up = 100 * (self.habits.top_up / 10.0).ceil() as u32;
            self.receive(Event::Deposit, top_up * (1 + amount / top_up));
        }
        self.now.balance -= amount;
        let mut line = self.next_line(Event::Purchase(place as u8), amount);
        line.step = if self.is_student { Step::Kept } else { Step::UnknownCard };
        if self.happens(self.setting.dirt) {
            line.step = Step::Incomplete;
        } else if self.happens(self.setting.dirt) {
            (line.step, line.minute) = (Step::Night, self.rng.random_range(0..OPEN.0 as u16));
        }
        self.write(line);
        if self.happens(self.setting.dirt) {
            self.receive(Event::Refund, amount);
        }
        self.now.minute += self.rng.random_range(0..3);
    }

    fn receive(&mut self, event: Event, amount: u32) {
        self.now.balance += amount;
        let line = self.next_line(event, amount);
        self.write(Line { step: Step::OtherType, ..line });
    }

    fn next_line(&mut self, event: Event, amount: u32) -> Line {
        self.now.counter += 1;
        Line { event, amount, ..self.now }
    }

    fn write(&mut self, line: Line) {
        self.lines.push(line);
        if line.step != Step::Incomplete && self.happens(self.setting.dirt) {
            self.lines.push(Line { step: Step::Duplicate, ..line });
        }
    }

    fn happens(&mut self, chance: f64) -> bool {
        self.rng.random::<f64>() < chance
    }
}
