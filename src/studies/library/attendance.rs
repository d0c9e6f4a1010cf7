//! Attendance: the share of some readers who come on a day, over the days on which anyone came.

use std::collections::BTreeMap;

use jiff::civil::Date;

use super::calendar::Period;
use super::records::Records;
use super::{Circle, named_row};
use crate::exhibit::{
    Axis, BarGroup, Cell, Chart, Exhibit, Figure, Guide, Heading, Line, Panel, Section, Table,
};

const WEEKDAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
const MAJORS_SHOWN: usize = 8;
const MEANING: &str =
    "The share of readers who entered on a day, averaged over the days on which the library had a visitor.";

/// The attendance of the largest majors, if the records have visits and majors.
pub fn by_major(records: &Records) -> Vec<Exhibit> {
    let mut majors: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (row, reader) in records.readers.iter().enumerate().filter(|(_, reader)| !reader.major.is_empty()) {
        majors.entry(&reader.major).or_default().push(row);
    }
    let mut circles: Vec<Circle> =
        majors.into_iter().map(|(name, readers)| Circle { name: name.into(), readers }).collect();
    circles.sort_by_key(|circle| std::cmp::Reverse(circle.readers.len()));
    circles.truncate(MAJORS_SHOWN);
    Attendance::new(records, &circles).map_or(Vec::new(), |attendance| attendance.by_weekday("major"))
}

pub fn by_group(records: &Records, circles: &[Circle]) -> Option<Section> {
    let attendance = Attendance::new(records, circles)?;
    let mut exhibits = attendance.by_weekday("group");
    exhibits.push(attendance.by_week()?.into());
    let caveat = records
        .calendar
        .is_none()
        .then(|| "With no calendar, term and exam weeks are not set apart.".to_owned());
    Some(Section::new("Attendance", caveat.into_iter().collect(), exhibits))
}

struct Attendance<'a> {
    records: &'a Records,
    circles: Vec<&'a Circle>,
    /// How many of each circle came on each day.
    days: BTreeMap<Date, Vec<usize>>,
}

impl<'a> Attendance<'a> {
    fn new(records: &'a Records, circles: &'a [Circle]) -> Option<Self> {
        let circles: Vec<&Circle> = circles.iter().filter(|circle| circle.is_shown()).collect();
        let mut circle_of = vec![None; records.readers.len()];
        for (position, circle) in circles.iter().enumerate() {
            circle.readers.iter().for_each(|&reader| circle_of[reader] = Some(position));
        }
        let mut days = BTreeMap::new();
        for visit in records.visit_days() {
            let counts = days.entry(visit.day).or_insert_with(|| vec![0; circles.len()]);
            if let Some(circle) = circle_of[visit.reader] {
                counts[circle] += 1;
            }
        }
        (!days.is_empty() && !circles.is_empty()).then_some(Self { records, circles, days })
    }

    /// Each circle's attendance in each of the parts into which `part` sorts days.
    fn rates<P: Ord>(&self, part: impl Fn(Date) -> P) -> BTreeMap<P, Vec<f64>> {
        let mut parts: BTreeMap<P, Vec<&Vec<usize>>> = BTreeMap::new();
        self.days.iter().for_each(|(&day, counts)| parts.entry(part(day)).or_default().push(counts));
        let rates = |days: Vec<&Vec<usize>>| {
            let rate = |(at, circle): (usize, &&Circle)| {
                days.iter().map(|counts| counts[at]).sum::<usize>() as f64
                    / (days.len() * circle.readers.len()) as f64
            };
            self.circles.iter().enumerate().map(rate).collect()
        };
        parts.into_iter().map(|(part, days)| (part, rates(days))).collect()
    }

    /// A figure and a table, with the calendar's periods apart. `kind` says what the circles are.
    fn by_weekday(&self, kind: &str) -> Vec<Exhibit> {
        let period_of = |day| self.records.calendar.as_ref().map(|calendar| calendar.period(day));
        let rates = self.rates(|day| (period_of(day), day.weekday().to_monday_zero_offset() as usize));
        // One guide in all the panels also gives them one scale.
        let highest = Guide::horizontal("Highest", rates.values().flatten().copied().fold(0.0, f64::max));
        let (mut panels, mut rows) = (Vec::new(), Vec::new());
        for period in Period::ALL.map(Some).into_iter().chain([None]) {
            let week: [Option<&Vec<f64>>; 7] = std::array::from_fn(|weekday| rates.get(&(period, weekday)));
            if week.iter().all(Option::is_none) {
                continue;
            }
            let title = period.map_or("", Period::name).to_owned();
            for (at, circle) in self.circles.iter().enumerate() {
                let name = period
                    .map_or(circle.name.clone(), |_| format!("{}, {}", circle.name, title.to_lowercase()));
                rows.push(named_row(&name, week.map(|rates| rates.map(|rates| Cell::Share(rates[at])))));
            }
            panels.push(Panel { title, guides: vec![highest.clone()], ..self.bars(&week) });
        }
        let title = format!("Attendance by weekday and {kind}");
        let figure =
            Figure { heading: Heading::new(format!("attendance-by-{kind}"), &title, MEANING), panels };
        let heading = Heading::new(format!("attendance-rates-by-{kind}"), title, MEANING);
        vec![figure.into(), Table::new(heading, std::iter::once("Readers").chain(WEEKDAYS), rows).into()]
    }

    fn bars(&self, week: &[Option<&Vec<f64>>; 7]) -> Panel {
        let day = |(name, rates): (&str, &Option<&Vec<f64>>)| {
            let bars =
                self.circles.iter().zip((*rates)?).map(|(circle, &rate)| (circle.name.clone(), rate.into()));
            Some(BarGroup { name: name.into(), bars: bars.collect() })
        };
        let chart = Chart::Bars(WEEKDAYS.into_iter().zip(week).filter_map(day).collect());
        Panel::new(Axis::Plain("Weekday".into()), Axis::Percent("Attendance".into()), chart)
    }

    fn by_week(&self) -> Option<Figure> {
        let (&first, &last) = (self.days.keys().next()?, self.days.keys().next_back()?);
        let lead = i64::from(first.weekday().to_monday_zero_offset());
        let week = |day: Date| (day.duration_since(first).as_hours() / 24 + lead) / 7 + 1;
        let rates = self.rates(week);
        let line = |(at, circle): (usize, &&Circle)| Line {
            name: circle.name.clone(),
            points: rates.iter().map(|(&week, rates)| (week as f64, rates[at].into())).collect(),
        };
        let starts = self.records.calendar.iter().flat_map(|calendar| &calendar.0);
        let guides =
            starts.filter(|(_, start, _)| (first..=last).contains(start)).map(|&(period, start, _)| {
                Guide::vertical(format!("Start of {}", period.name().to_lowercase()), week(start) as f64)
            });
        let chart = Chart::Lines(self.circles.iter().enumerate().map(line).collect());
        let panel = Panel::new(
            Axis::Whole(format!("Week, counted from that of {first}")),
            Axis::Percent("Attendance".into()),
            chart,
        );
        let heading = Heading::new("attendance-by-week", "Attendance week by week", MEANING);
        Some(Figure { heading, panels: vec![Panel { guides: guides.collect(), ..panel }] })
    }
}
