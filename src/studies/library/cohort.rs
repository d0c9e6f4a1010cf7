//! What the library study says of its records and of its groups.

use super::features::{self, View};
use super::fitted::Fitted;
use super::logs::Counts;
use super::readership::Readership;
use super::records::Records;
use super::{FEWEST_SHOWN, Group, attendance, list_best, named_row, portraits, recommend};
use crate::Result;
use crate::exhibit::{Cell, Heading, Section, Table};
use crate::studies::{Cohort, FeatureTable, Groups, Output};

impl Readership {
    fn cleaning(&self) -> Table {
        type Step = (&'static str, fn(&Counts) -> usize);
        const STEPS: [Step; 8] = [
            ("Lines read", |counts| counts.read),
            ("Repaired", |counts| counts.repaired),
            ("Incomplete", |counts| counts.incomplete),
            ("Duplicates", |counts| counts.duplicates),
            ("Unknown readers", |counts| counts.unenrolled),
            ("Exits and returns", |counts| counts.reversals),
            ("Study rooms", |counts| counts.rooms),
            ("Kept", |counts| counts.kept),
        ];
        let cleaning = &self.records.cleaning;
        let row = |(name, count): Step| named_row(name, cleaning.iter().map(|(_, counts)| count(counts)));
        let caption = "What became of each log's lines. A repaired line goes on to the steps below, which add up \
                       to the lines read. Study rooms that are lent like books count as bookings.";
        let columns = std::iter::once("Step").chain(cleaning.iter().map(|(log, _)| log.name()));
        Table::new(Heading::new("cleaning", "Cleaning the logs", caption), columns, STEPS.map(row))
    }

    fn components(&self) -> Table {
        let interests = &self.features.interests;
        let usage = interests.among(&self.members[0]);
        let end = |component: &[f64], sign: f64| -> Cell {
            let shared = component.iter().enumerate().filter(|&(term, _)| usage[term].1 >= FEWEST_SHOWN);
            let strong =
                shared.map(|(term, weight)| (term, sign * weight)).filter(|&(_, weight)| weight > 0.1);
            list_best(strong, 4, |term| interests.term(term)).into()
        };
        let row = |(component, number): (&Vec<f64>, usize)| {
            vec![format!("interest_{number}").into(), end(component, 1.0), end(component, -1.0)]
        };
        let caption =
            "The subjects and title words that raise and lower each component of readers' interests.";
        let heading = Heading::new("interest-components", "What the interest columns mean", caption);
        Table::new(heading, ["Column", "High", "Low"], interests.axes.components.iter().zip(1..).map(row))
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = notes_on_reading(&self.records);
        let given = self.features.views();
        let absent: Vec<&str> =
            View::ALL.iter().filter(|view| !given.contains(view)).map(|view| view.name()).collect();
        if !absent.is_empty() {
            notes.push(format!("These views have no records, and are left out: {}.", absent.join(", ")));
        }
        if self.records.visits.is_empty() {
            notes.push(
                "With no visit log there is no attendance, and loans and other uses are counts, not rates."
                    .into(),
            );
        }
        if self.views != given && self.study.views.is_empty() {
            notes.push("The groups rest on interests alone.".into());
        }
        notes
    }
}

impl Cohort for Readership {
    fn is_synthetic(&self) -> bool {
        !self.tables[0].dataset.truths.is_empty()
    }

    fn tables(&self) -> &[FeatureTable] {
        &self.tables
    }

    fn fitted(&self) -> serde_json::Value {
        serde_json::json!(Fitted::of(self))
    }

    fn describe(&self) -> Result<Output> {
        let Records { readers, books, loans, .. } = &self.records;
        let text = format!("Readers: {}. Loans: {}. Titles: {}.", readers.len(), loans.len(), books.len());
        let mut exhibits = vec![self.cleaning().into()];
        if !self.features.interests.axes.components.is_empty() {
            exhibits.push(self.components().into());
        }
        exhibits.extend(attendance::by_major(&self.records));
        let section = Section::new("The library's records", vec![text], exhibits);
        // The file has every view, also those that do not shape the groups.
        let everything = features::table("readers", self.features.dataset(&self.records, &View::ALL), true);
        Ok(Output { sections: vec![section], files: vec![everything.file()], notes: self.notes() })
    }

    fn profile(&self, table: &str, groups: &Groups) -> Result<Output> {
        let position = FeatureTable::position(&self.tables, table)?;
        let count = groups.labels.iter().max().map_or(0, |&last| (last + 1) as usize);
        let mut reader_groups: Vec<Group> =
            (0..count).map(|group| Group { name: format!("Group {group}"), readers: Vec::new() }).collect();
        // An outlier in these means and not in the centres would follow from their difference.
        for (&reader, &label) in
            self.members[position].iter().zip(groups.averaged).filter(|&(_, &label)| label >= 0)
        {
            reader_groups[label as usize].readers.push(reader);
        }

        let mut section = portraits::of_groups(self, &reader_groups, groups.diagnostics);
        // The tables of undergraduates and postgraduates get only portraits, under names of their own.
        if position > 0 {
            section.title = format!("{}: {table}", section.title);
            for exhibit in &mut section.exhibits {
                exhibit.heading_mut().name.push_str(&format!("-{table}"));
            }
            return Ok(Output { sections: vec![section], ..Output::default() });
        }
        let (mut sections, mut files) = (vec![section], vec![portraits::of_readers(self, groups.labels)]);
        sections.extend(attendance::by_group(&self.records, &reader_groups));
        if !self.records.loans.is_empty() {
            files.push(recommend::file(self, groups.labels));
            sections.push(recommend::scored(self, count)?);
        }
        Ok(Output { sections, files, notes: Vec::new() })
    }
}

pub fn notes_on_reading(records: &Records) -> Vec<String> {
    let cleaning = records.cleaning.iter().map(|(log, counts)| counts_in_words(log.name(), counts));
    records.notes.iter().cloned().chain(cleaning).collect()
}

fn counts_in_words(log: &str, counts: &Counts) -> String {
    let parts = [
        (counts.kept, "kept"),
        (counts.rooms, "kept as bookings of study rooms"),
        (counts.duplicates, "duplicate"),
        (counts.incomplete, "incomplete"),
        (counts.unenrolled, "of unknown readers"),
        (counts.reversals, "exits or returns"),
    ];
    let parts: Vec<String> =
        parts.iter().filter(|part| part.0 > 0).map(|(count, part)| format!("{count} {part}")).collect();
    let repaired =
        if counts.repaired > 0 { format!(", {} of them repaired", counts.repaired) } else { String::new() };
    format!("Lines of {log} read: {}{repaired}; {}.", counts.read, parts.join(", "))
}
