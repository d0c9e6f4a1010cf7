//! Joins canteen swipes into meals.

use super::calendar::Moment;
use super::export::Record;
use super::money::Money;
use super::settings::Campus;

/// One or more canteen swipes in quick succession, at the time and place of the first.
#[derive(Debug, Clone, Copy)]
pub struct Meal {
    pub time: Moment,
    pub canteen: u16,
    /// Which of [`super::calendar::MEALS`] it is. `None` outside the serving times.
    pub kind: Option<u8>,
    pub spent: Money,
}

/// The meals among one card's `purchases`, which are in order of time.
pub fn meals(purchases: &[Record], settings: &Campus) -> Vec<Meal> {
    let mut meals: Vec<Meal> = Vec::new();
    let mut previous = None;
    for &Record { time, canteen, amount, .. } in purchases {
        let Some(canteen) = canteen else { continue };
        let joins = previous.replace(time).is_some_and(|previous| follows(previous, time, settings));
        match meals.last_mut().filter(|_| joins) {
            Some(meal) => meal.spent += amount.into(),
            None => {
                let kind = settings.hours.meal_at(time).map(|kind| kind as u8);
                meals.push(Meal { time, canteen, kind, spent: amount.into() });
            }
        }
    }
    meals
}

/// Whether a swipe at `time` is soon enough after the `previous` one to join it.
pub fn follows(previous: Moment, time: Moment, settings: &Campus) -> bool {
    time.seconds_since(previous) < i64::from(settings.meal_gap)
}

/// How many breakfasts, lunches and dinners there were, and what they cost.
#[derive(Debug, Clone, Copy, Default)]
pub struct MealTotals {
    pub counts: [usize; 3],
    spent: [Money; 3],
}

impl MealTotals {
    pub fn add(&mut self, meal: &Meal) {
        if let Some(kind) = meal.kind.map(usize::from) {
            self.counts[kind] += 1;
            self.spent[kind] += meal.spent;
        }
    }

    /// The mean spent on one meal of a kind, if there was any.
    pub fn price(&self, kind: usize) -> Option<f64> {
        (self.counts[kind] > 0).then(|| self.spent[kind].over(self.counts[kind] as f64))
    }
}
