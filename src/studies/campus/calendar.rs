//! The campus's clock and calendar: opening time, meal times, workdays and rest days.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time, Weekday, date, time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::catalog::OneOrMany;
use crate::{Error, Result};

/// The meals that have a serving time, in the order of every array of three here.
pub const MEALS: [&str; 3] = ["Breakfast", "Lunch", "Dinner"];

const DAY: i64 = 86_400;
const FIRST_DAY: Date = date(1970, 1, 1);

/// A time on the campus's own clock, in whole seconds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment(i64);

impl Moment {
    pub fn new(time: DateTime) -> Self {
        // A timestamp is much quicker to find, but cannot reach the calendar's last day.
        let seconds = jiff::tz::Offset::UTC.to_timestamp(time).map(jiff::Timestamp::as_second);
        Self(seconds.unwrap_or_else(|_| time.duration_since(FIRST_DAY.into()).as_secs()))
    }

    pub fn seconds_since(self, earlier: Self) -> i64 {
        self.0 - earlier.0
    }

    pub fn second_of_day(self) -> i64 {
        self.0.rem_euclid(DAY)
    }

    pub fn day(self) -> Day {
        Day(self.0.div_euclid(DAY))
    }
}

/// A date as a number, which is quicker to find and compare.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Day(i64);

impl Day {
    pub fn date(self) -> Date {
        FIRST_DAY.saturating_add(SignedDuration::from_secs(self.0 * DAY))
    }
}

/// Times of day, such as "06:00". A meal runs from its first time to just before its second.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Hours {
    /// Purchases from midnight to just before this time are left out.
    #[schemars(with = "String")]
    pub opens: Time,
    /// When breakfast starts and ends.
    #[schemars(with = "[String; 2]")]
    pub breakfast: [Time; 2],
    /// When lunch starts and ends.
    #[schemars(with = "[String; 2]")]
    pub lunch: [Time; 2],
    /// When dinner starts and ends.
    #[schemars(with = "[String; 2]")]
    pub dinner: [Time; 2],
}

impl Default for Hours {
    fn default() -> Self {
        let [breakfast, lunch, dinner] =
            [[6, 9], [11, 13], [17, 20]].map(|hours| hours.map(|hour| time(hour, 0, 0, 0)));
        Self { opens: time(6, 0, 0, 0), breakfast, lunch, dinner }
    }
}

impl Hours {
    pub(super) fn check(&self) -> Result<()> {
        let meals = self.meals();
        if meals.as_flattened().is_sorted() && meals.iter().all(|[start, end]| start < end) {
            return Ok(());
        }
        Err(Error::new(format!("the meals under `hours` are out of order: {}", self.in_words()))
            .help("let each meal end after it starts, and before the next one starts"))
    }

    pub(super) fn is_night(&self, moment: Moment) -> bool {
        moment.second_of_day() < second_of_day(self.opens)
    }

    /// Which of [`MEALS`] is served at `moment`, if any.
    pub(super) fn meal_at(&self, moment: Moment) -> Option<usize> {
        let second = moment.second_of_day();
        self.meals()
            .iter()
            .position(|&[start, end]| (second_of_day(start)..second_of_day(end)).contains(&second))
    }

    pub(super) fn in_words(&self) -> String {
        let words = MEALS
            .iter()
            .zip(self.meals())
            .map(|(meal, [start, end])| format!("{} {}–{}", meal.to_lowercase(), clock(start), clock(end)));
        words.collect::<Vec<_>>().join(", ")
    }

    fn meals(&self) -> [[Time; 2]; 3] {
        [self.breakfast, self.lunch, self.dinner]
    }
}

fn second_of_day(time: Time) -> i64 {
    i64::from(time.hour()) * 3600 + i64::from(time.minute()) * 60 + i64::from(time.second())
}

pub fn clock(time: Time) -> String {
    time.strftime("%H:%M").to_string()
}

/// The exceptions to "Saturday and Sunday are rest days", as dates such as 2019-04-05.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Calendar {
    /// Rest days, whatever their weekday.
    #[serde(default)]
    #[schemars(with = "OneOrMany<String>")]
    pub holidays: OneOrMany<Date>,
    /// Workdays, even at a weekend or among the holidays.
    #[serde(default)]
    #[schemars(with = "OneOrMany<String>")]
    pub workdays: OneOrMany<Date>,
}

impl Default for Calendar {
    fn default() -> Self {
        Self { holidays: OneOrMany::One(date(2019, 4, 5)), workdays: OneOrMany::One(date(2019, 4, 28)) }
    }
}

impl Calendar {
    pub(super) fn is_rest_day(&self, date: Date) -> bool {
        (is_weekend(date) || self.holidays.contains(&date)) && !self.workdays.contains(&date)
    }
}

pub fn is_weekend(date: Date) -> bool {
    matches!(date.weekday(), Weekday::Saturday | Weekday::Sunday)
}
