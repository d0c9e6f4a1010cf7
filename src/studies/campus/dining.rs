//! Where and when people eat: meals by canteen, the ten-minute curves, and price against count.

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use jiff::civil::Date;

use super::calendar::{Day, MEALS, is_weekend};
use super::meals::{Meal, MealTotals};
use super::settings::{Campus, Diners};
use crate::exhibit::{Axis, BarGroup, Cell, Chart, Exhibit, Figure, Heading, Line, Panel, Section, Table};
use crate::input::counted;
use crate::numeric::argmax;
use crate::stats::{Correlation, pearson};
use crate::studies::named_row;

const SLOT_MINUTES: usize = 10;
const SLOTS: usize = 24 * 60 / SLOT_MINUTES;
/// More canteens than this fit neither a page's width nor a legend, so the quietest are shown as one.
const MOST_SHOWN: usize = 8;

/// The meals of a campus, summed up.
pub struct Dining {
    /// As the exhibits show them.
    canteens: Vec<Canteen>,
    /// The days with a meal, in order: workdays, and rest days.
    days: [Vec<Date>; 2],
    across_canteens: [PriceAndCount; 3],
    across_diners: [PriceAndCount; 3],
}

struct Canteen {
    name: String,
    totals: MealTotals,
    /// The meals that start in each ten minutes: on workdays, and on rest days.
    slots: [[usize; SLOTS]; 2],
}

impl Canteen {
    fn new(name: &str) -> Self {
        Self { name: name.to_owned(), totals: MealTotals::default(), slots: [[0; SLOTS]; 2] }
    }

    fn meals(&self) -> usize {
        self.slots.as_flattened().iter().sum()
    }

    fn absorb(&mut self, other: &Self) {
        let add =
            |own: &mut [usize], more: &[usize]| own.iter_mut().zip(more).for_each(|(own, more)| *own += more);
        add(&mut self.totals.counts, &other.totals.counts);
        add(self.slots.as_flattened_mut(), other.slots.as_flattened());
    }
}

/// How the mean price of one kind of meal goes with their number, among those who had any.
struct PriceAndCount {
    n: usize,
    correlation: Option<Correlation>,
}

impl PriceAndCount {
    fn by_kind<'a>(totals: impl Iterator<Item = &'a MealTotals> + Clone) -> [Self; 3] {
        [0, 1, 2].map(|kind| {
            let pairs = totals.clone().filter_map(|it| Some((it.price(kind)?, it.counts[kind] as f64)));
            let mut pairs: Vec<(f64, f64)> = pairs.collect();
            // In a fixed order, so that the order of the file's rows cannot move the last digit.
            pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
            let (prices, counts): (Vec<f64>, Vec<f64>) = pairs.into_iter().unzip();
            // Two points always give r = ±1, so a correlation needs at least three.
            Self { n: prices.len(), correlation: pearson(&prices, &counts).filter(|it| it.n > 2) }
        })
    }
}

impl Dining {
    pub fn new<'a>(
        names: &IndexSet<String>,
        meals: impl Iterator<Item = &'a Meal>,
        diners: impl Iterator<Item = &'a MealTotals> + Clone,
        settings: &Campus,
    ) -> Self {
        let mut canteens: Vec<Canteen> = names.iter().map(|name| Canteen::new(name)).collect();
        let mut is_rest_day: IndexMap<Day, bool, RandomState> = IndexMap::default();
        for meal in meals {
            let day = meal.time.day();
            let is_rest =
                *is_rest_day.entry(day).or_insert_with(|| settings.calendar.is_rest_day(day.date()));
            let canteen = &mut canteens[usize::from(meal.canteen)];
            canteen.totals.add(meal);
            canteen.slots[usize::from(is_rest)][meal.time.second_of_day() as usize / 60 / SLOT_MINUTES] += 1;
        }
        canteens.retain(|canteen| canteen.meals() > 0);
        is_rest_day.sort_keys();
        let days = |rest: bool| is_rest_day.iter().filter(|it| *it.1 == rest).map(|it| it.0.date()).collect();
        Self {
            days: [false, true].map(days),
            across_canteens: PriceAndCount::by_kind(canteens.iter().map(|canteen| &canteen.totals)),
            across_diners: PriceAndCount::by_kind(diners),
            canteens: as_shown(canteens, settings),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.canteens.is_empty()
    }

    pub fn section(&self, settings: &Campus) -> Section {
        let (diner, whose) = match settings.diners {
            Diners::Students => ("student", "the students'"),
            Diners::AllCards => ("card", "all the cards'"),
        };
        let all: usize = self.canteens.iter().map(Canteen::meals).sum();
        let served: usize = (0..MEALS.len()).map(|kind| self.total(kind)).sum();
        let text = format!(
            "A canteen swipe less than {} s after the one before joins its meal. That makes {whose} swipes \
             {}, of which {served} start in a serving time ({}). The rest count only in the curves.",
            settings.meal_gap,
            counted(all, "meal"),
            settings.hours.in_words(),
        );
        let mut exhibits: Vec<Exhibit> = vec![self.counts().into(), self.shares().into(), self.bars().into()];
        exhibits.extend([false, true].into_iter().filter_map(|rest| self.curves(rest)).map(Exhibit::from));
        exhibits.push(correlations("canteens", "canteen", &self.across_canteens).into());
        exhibits.push(correlations("students", diner, &self.across_diners).into());
        Section::new("Meals", vec![text], exhibits)
    }

    fn total(&self, kind: usize) -> usize {
        self.canteens.iter().map(|canteen| canteen.totals.counts[kind]).sum()
    }

    fn share(&self, canteen: &Canteen, kind: usize) -> Option<f64> {
        let total = self.total(kind);
        (total > 0).then(|| canteen.totals.counts[kind] as f64 / total as f64)
    }

    fn by_canteen(&self, heading: Heading, cell: impl Fn(&Canteen, usize) -> Cell) -> Table {
        let columns = std::iter::once("Meal").chain(self.canteens.iter().map(|it| it.name.as_str()));
        let row = |kind: usize| named_row(MEALS[kind], self.canteens.iter().map(|it| cell(it, kind)));
        Table::new(heading, columns, (0..MEALS.len()).map(row))
    }

    fn counts(&self) -> Table {
        let caption = "A meal counts at the time and place of its first swipe.";
        let heading = Heading::new("meals-by-canteen", "Meals by canteen", caption);
        self.by_canteen(heading, |canteen, kind| canteen.totals.counts[kind].into())
    }

    fn shares(&self) -> Table {
        let heading =
            Heading::new("canteen-shares", "Each canteen's share of the meals", "Each row sums to 100%.");
        self.by_canteen(heading, |canteen, kind| self.share(canteen, kind).map(Cell::Share).into())
    }

    fn bars(&self) -> Figure {
        let groups = MEALS.iter().enumerate().map(|(kind, &meal)| {
            let bar =
                |canteen: &Canteen| (canteen.name.clone(), self.share(canteen, kind).unwrap_or(0.0).into());
            BarGroup { name: meal.to_owned(), bars: self.canteens.iter().map(bar).collect() }
        });
        let [breakfasts, lunches, dinners] = [0, 1, 2].map(|kind| self.total(kind));
        let caption = format!("Shares of {breakfasts} breakfasts, {lunches} lunches and {dinners} dinners.");
        let (x, y) = (Axis::Plain("Meal".to_owned()), Axis::Percent("Share of the meals".to_owned()));
        Figure {
            heading: Heading::new("canteen-shares-chart", "Where each meal is eaten", caption),
            panels: vec![Panel::new(x, y, Chart::Bars(groups.collect()))],
        }
    }

    /// The curves of the rest days, or of the workdays, if the records have any.
    fn curves(&self, rest: bool) -> Option<Figure> {
        let days = Some(&self.days[usize::from(rest)]).filter(|days| !days.is_empty())?;
        let slots = |canteen: &Canteen| canteen.slots[usize::from(rest)];
        let first = (0..SLOTS)
            .find(|&slot| self.canteens.iter().any(|it| it.slots.iter().any(|day| day[slot] > 0)))?;
        let line = |canteen: &Canteen| {
            let point =
                |(slot, meals)| ((slot * SLOT_MINUTES) as f64, (meals as f64 / days.len() as f64).into());
            let points = slots(canteen).into_iter().enumerate().skip(first).map(point).collect();
            Line { name: canteen.name.clone(), points }
        };
        let in_slot =
            |slot: usize| self.canteens.iter().map(|it| it.slots[usize::from(rest)][slot]).sum::<usize>();
        let peak = SLOT_MINUTES * argmax((0..SLOTS).map(|slot| in_slot(slot) as f64))?;

        let (name, noun) = if rest { ("rest-day-curves", "rest day") } else { ("workday-curves", "workday") };
        let caption = format!(
            "The mean of {}{}. The busiest ten minutes start at {:02}:{:02}.",
            counted(days.len(), noun),
            exceptions(days, rest),
            peak / 60,
            peak % 60
        );
        let (x, y) = (Axis::Clock("Time of day".to_owned()), Axis::Plain("Meals in ten minutes".to_owned()));
        Some(Figure {
            heading: Heading::new(name, format!("Meals through a {noun}"), caption),
            panels: vec![Panel::new(x, y, Chart::Lines(self.canteens.iter().map(line).collect()))],
        })
    }
}

/// A clause that names the holidays, or the make-up workdays, among `days`.
fn exceptions(days: &[Date], rest: bool) -> String {
    const MOST_NAMED: usize = 5;
    let dates: Vec<String> =
        days.iter().filter(|&&day| is_weekend(day) != rest).map(Date::to_string).collect();
    let noun = if rest { "holiday" } else { "make-up workday" };
    match dates.len() {
        0 => format!(", with no {noun} from the calendar"),
        count @ ..=MOST_NAMED => format!(", with {} ({})", counted(count, noun), dates.join(", ")),
        count => format!(", with {}", counted(count, noun)),
    }
}

/// The busiest canteens, in the order of `canteen_names` and then by name, and one for all the rest.
fn as_shown(mut canteens: Vec<Canteen>, settings: &Campus) -> Vec<Canteen> {
    canteens.sort_by_cached_key(|canteen| (std::cmp::Reverse(canteen.meals()), canteen.name.clone()));
    let others = (canteens.len() > MOST_SHOWN).then(|| {
        let mut others = Canteen::new("Other canteens");
        canteens.drain(MOST_SHOWN - 1..).for_each(|canteen| others.absorb(&canteen));
        others
    });
    canteens.sort_by_cached_key(|canteen| {
        let listed = settings.canteen_names.values().position(|name| *name == canteen.name);
        (listed.unwrap_or(usize::MAX), with_digits(&canteen.name))
    });
    canteens.extend(others);
    canteens
}

/// A sort key with Chinese numerals as digits. By code point, 第三食堂 (third) would precede 第二食堂 (second).
fn with_digits(name: &str) -> String {
    let digit = |letter| "一二三四五六七八九".chars().zip('1'..).find(|pair| pair.0 == letter);
    name.chars().map(|letter| digit(letter).map_or(letter, |pair| pair.1)).collect()
}

fn correlations(name: &str, unit: &str, meals: &[PriceAndCount; 3]) -> Table {
    let rows = MEALS.iter().zip(meals).map(|(&meal, &PriceAndCount { n, correlation })| {
        let (low, high) = correlation.and_then(|it| it.interval).unzip();
        let (r, p) = (correlation.map(|it| it.r), correlation.and_then(|it| it.p));
        vec![meal.into(), r.into(), n.into(), low.into(), high.into(), p.into()]
    });
    let caption = format!(
        "Pearson's r between a {unit}'s mean price of a meal and its number of meals, over the n {unit}s \
         with such a meal. Low and High bound the 95% interval, which needs n of 4 or more."
    );
    let heading = Heading::new(
        format!("pearson-across-{name}"),
        format!("Price against count, across {unit}s"),
        caption,
    );
    Table::new(heading, ["Meal", "r", "n", "Low", "High", "p"], rows)
}
