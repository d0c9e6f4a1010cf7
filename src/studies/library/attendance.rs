//! Attendance: the share of some readers who come on a day, over the days on which anyone came.

use std::collections::BTreeMap;

use jiff::civil::Date;

use super::calendar::Period;
use super::records::Records;
use super::{Group, named_row};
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
    let mut groups: Vec<Group> =
        majors.into_iter().map(|(name, readers)| Group { name: name.into(), readers }).collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.readers.len()));
    groups.truncate(MAJORS_SHOWN);
    Attendance::new(records, &groups).map_or(Vec::new(), |attendance| attendance.by_weekday("major"))
}

pub fn by_group(records: &Records, groups: &[Group]) -> Option<Section> {
    let attendance = Attendance::new(records, groups)?;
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
    groups: Vec<&'a Group>,
    /// How many of each group came on each day.
    days: BTreeMap<Date, Vec<usize>>,
}

impl<'a> Attendance<'a> {
    fn new(records: &'a Records, groups: &'a [Group]) -> Option<Self> {
        let groups: Vec<&Group> = groups.iter().filter(|group| group.is_shown()).collect();
        let mut group_of = vec![None; records.readers.len()];
        for (position, group) in groups.iter().enumerate() {
            group.readers.iter().for_each(|&reader| group_of[reader] = Some(position));
        }
        let mut days = BTreeMap::new();
        for visit in records.visit_days() {
            let counts = days.entry(visit.day).or_insert_with(|| vec![0; groups.len()]);
            if let Some(group) = group_of[visit.reader] {
                counts[group] += 1;
            }
        }
        (!days.is_empty() && !groups.is_empty()).then_some(Self { records, groups, days })
    }

    /// Each group's mean attendance over the days that share a key, such as a weekday. `part` gives a day's
    /// key.
    fn rates<P: Ord>(&self, part: impl Fn(Date) -> P) -> BTreeMap<P, Vec<f64>> {
        let mut parts: BTreeMap<P, Vec<&Vec<usize>>> = BTreeMap::new();
        self.days.iter().for_each(|(&day, counts)| parts.entry(part(day)).or_default().push(counts));
        let rates = |days: Vec<&Vec<usize>>| {
            let rate = |(at, group): (usize, &&Group)| {
                days.iter().map(|counts| counts[at]).sum::<usize>() as f64
                    / (days.len() * group.readers.len()) as f64
            };
            self.groups.iter().enumerate().map(rate).collect()
        };
        parts.into_iter().map(|(part, days)| (part, rates(days))).collect()
    }

    /// A figure and a table, with the calendar's periods apart. `kind` says what the groups are.
    fn by_weekday(&self, kind: &str) -> Vec<Exhibit> {
        let period_of = |day| self.records.calendar.as_ref().map(|calendar| calendar.period(day));
        let rates = self.rates(|day| (period_of(day), day.weekday().to_monday_zero_offset() as usize));
        // An axis is fitted to its guides too, so the same guide in every panel gives them a common scale.
        let highest = Guide::horizontal("Highest", rates.values().flatten().copied().fold(0.0, f64::max));
        let (mut panels, mut rows) = (Vec::new(), Vec::new());
        for period in Period::ALL.map(Some).into_iter().chain([None]) {
            let week: [Option<&Vec<f64>>; 7] = std::array::from_fn(|weekday| rates.get(&(period, weekday)));
            if week.iter().all(Option::is_none) {
                continue;
            }
            let title = period.map_or("", Period::name).to_owned();
            for (at, group) in self.groups.iter().enumerate() {
                let name = period
                    .map_or(group.name.clone(), |_| format!("{}, {}", group.name, title.to_lowercase()));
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
                self.groups.iter().zip((*rates)?).map(|(group, &rate)| (group.name.clone(), rate.into()));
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
        let line = |(at, group): (usize, &&Group)| Line {
            name: group.name.clone(),
            points: rates.iter().map(|(&week, rates)| (week as f64, rates[at].into())).collect(),
        };
        let starts = self.records.calendar.iter().flat_map(|calendar| &calendar.0);
        let guides =
            starts.filter(|(_, start, _)| (first..=last).contains(start)).map(|&(period, start, _)| {
                Guide::vertical(format!("Start of {}", period.name().to_lowercase()), week(start) as f64)
            });
        let chart = Chart::Lines(self.groups.iter().enumerate().map(line).collect());
        let panel = Panel::new(
            Axis::Whole(format!("Week, counted from that of {first}")),
            Axis::Percent("Attendance".into()),
            chart,
        );
        let heading = Heading::new("attendance-by-week", "Attendance week by week", MEANING);
        Some(Figure { heading, panels: vec![Panel { guides: guides.collect(), ..panel }] })
    }
}
