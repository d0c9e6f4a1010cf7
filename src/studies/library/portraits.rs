//! Portraits: of each group for the report, and of each reader for a file.

use indexmap::IndexMap;

use super::features::Measure;
use super::interests::Interests;
use super::readership::Readership;
use super::records::{Loan, Records, by_reader};
use super::subjects::Subject;
use super::{FEWEST_SHOWN, Group, best, list_best, named_row};
use crate::exhibit::{Axis, Cell, Chart, Figure, Heading, Panel, Section, Table, csv_bytes, format_share};
use crate::numeric::quantile;
use crate::stats::Summary;

/// A group's habit is named when its mean is this many standard deviations from that of all readers.
const NOTABLE: f64 = 0.5;
const SUBJECTS_NAMED: usize = 3;
const TERMS_NAMED: usize = 6;
const SUBJECTS_MAPPED: usize = 12;

pub fn of_groups(cohort: &Readership, groups: &[Group], diagnostics: &IndexMap<String, f64>) -> Section {
    let loans = by_reader(&cohort.records.loans, cohort.records.readers.len());
    let mixes: Vec<Vec<f64>> =
        groups.iter().map(|group| subject_mix(&cohort.records, &loans, group)).collect();
    let mut exhibits = vec![group_table(cohort, groups, &mixes).into(), habits(cohort, groups).into()];
    exhibits.extend(subject_map(groups, &mixes).map(Into::into));
    exhibits.extend(view_weights(cohort, diagnostics).map(Into::into));
    let rule = format!(
        "Nothing is said of a group, a subject or a term that has fewer than {FEWEST_SHOWN} readers."
    );
    Section::new("Portraits of the groups", vec![rule], exhibits)
}

/// `portraits.csv`. A reader is tagged with "many" of whatever puts them in the top quarter.
pub fn of_readers(cohort: &Readership, labels: &[i32]) -> (String, Vec<u8>) {
    let (records, measures, interests) =
        (&cohort.records, &cohort.features.measures, &cohort.features.interests);
    let upper_quartiles: Vec<f64> =
        measures.iter().map(|measure| quantile(&mut measure.values.clone(), 0.75)).collect();
    let loans = by_reader(&records.loans, records.readers.len());
    let row = |row: usize| {
        let reader = &records.readers[row];
        let tag = |(measure, &quartile): (&Measure, &f64)| match measure.values[row] {
            0.0 => Some(format!("no {}", measure.noun)),
            value => (value > quartile).then(|| format!("many {}", measure.unit)),
        };
        let level = reader.level.map(|level| level.name().to_owned());
        let tags: Vec<String> =
            level.into_iter().chain(measures.iter().zip(&upper_quartiles).filter_map(tag)).collect();
        let shares = subject_shares(records, loans[row]).into_iter().enumerate();
        let subjects = list_best(shares, SUBJECTS_NAMED, |subject| Subject(subject).name());
        let terms = top_words(interests, interests.weights[row].iter().copied());
        let group = labels[row].to_string();
        [reader.id.clone(), group, reader.major.clone(), tags.join("; "), subjects, terms]
    };
    let header = ["id", "cluster", "major", "tags", "subjects", "terms"];
    ("portraits.csv".into(), csv_bytes(header, (0..records.readers.len()).map(row)))
}

fn group_table(cohort: &Readership, groups: &[Group], mixes: &[Vec<f64>]) -> Table {
    let (measures, interests) = (&cohort.features.measures, &cohort.features.interests);
    let usual = interests.among(&(0..cohort.records.readers.len()).collect::<Vec<_>>());
    let row = |(group, mix): (&Group, &Vec<f64>)| {
        let mut row = vec![group.name.as_str().into(), group.readers.len().into()];
        if group.is_shown() {
            let subjects = best(mix.iter().copied().enumerate(), SUBJECTS_NAMED).into_iter();
            let subjects =
                subjects.map(|(at, share)| format!("{} {}", Subject(at).name(), format_share(share)));
            let own = interests.among(&group.readers).into_iter().enumerate();
            let lead =
                own.filter(|(_, own)| own.1 >= FEWEST_SHOWN).map(|(term, own)| (term, own.0 - usual[term].0));
            let habits: Vec<String> = measures.iter().filter_map(|measure| habit(measure, group)).collect();
            row.push(subjects.collect::<Vec<_>>().join("; ").into());
            row.push(top_words(interests, lead).into());
            row.push(if habits.is_empty() { "near the average".into() } else { habits.join("; ").into() });
        }
        row.resize(5, Cell::Empty);
        row
    };
    let caption = "A subject's share is that of a typical member's classified loans. The terms are the title words \
                   that the group borrows more than others do.";
    let heading = Heading::new("group-portraits", "What each group reads and does", caption);
    Table::new(
        heading,
        ["Group", "Readers", "Subjects", "Terms", "Habits"],
        groups.iter().zip(mixes).map(row),
    )
}

fn habit(measure: &Measure, group: &Group) -> Option<String> {
    let all = Summary::of(&measure.values)?;
    let gap = mean(measure, group) - all.mean;
    (gap.abs() > NOTABLE * all.sd?)
        .then(|| format!("{} {}", if gap > 0.0 { "many" } else { "few" }, measure.unit))
}

fn mean(measure: &Measure, group: &Group) -> f64 {
    group.readers.iter().map(|&reader| measure.values[reader]).sum::<f64>() / group.readers.len() as f64
}

fn habits(cohort: &Readership, groups: &[Group]) -> Table {
    let measures = &cohort.features.measures;
    let row = |group: &Group| named_row(&group.name, measures.iter().map(|it| mean(it, group)));
    let heading =
        Heading::new("group-habits", "How each group uses the library", "The mean of the group's readers.");
    let columns = std::iter::once("Group").chain(measures.iter().map(|measure| measure.unit.as_str()));
    Table::new(heading, columns, groups.iter().filter(|group| group.is_shown()).map(row))
}

fn subject_map(groups: &[Group], mixes: &[Vec<f64>]) -> Option<Figure> {
    let shown = || groups.iter().zip(mixes).filter(|(group, _)| group.is_shown());
    let largest = |subject: usize| (subject, shown().map(|(_, mix)| mix[subject]).fold(0.0, f64::max));
    let subjects = best((0..Subject::COUNT).map(largest), SUBJECTS_MAPPED);
    let row = |&(at, _): &(usize, f64)| shown().map(|(_, mix)| (mix[at] > 0.0).then_some(mix[at])).collect();
    let chart = Chart::HeatMap {
        rows: subjects.iter().map(|&(subject, _)| Subject(subject).name().to_owned()).collect(),
        columns: shown().map(|(group, _)| group.name.clone()).collect(),
        values: subjects.iter().map(row).collect(),
        measure: "Share of loans".into(),
    };
    let caption = "Each subject's share of a typical member's classified loans.";
    let heading = Heading::new("group-subjects", "Subjects by group", caption);
    let panels = vec![Panel::new(Axis::Plain("Group".into()), Axis::Plain("Subject".into()), chart)];
    (!subjects.is_empty()).then_some(Figure { heading, panels })
}

/// The weight of each view, or `None` if the algorithm does not report any.
fn view_weights(cohort: &Readership, diagnostics: &IndexMap<String, f64>) -> Option<Table> {
    let rows = cohort.views.iter().map(|view| {
        let weight = diagnostics.get(&format!("weight of {}", view.name())).copied();
        Some(vec![view.name().into(), Cell::Share(weight.or((cohort.views.len() == 1).then_some(1.0))?)])
    });
    let caption = "A view gains weight as the groups become tight in it.";
    let heading = Heading::new("view-weights", "The weight of each view", caption);
    Some(Table::new(heading, ["View", "Weight"], rows.collect::<Option<Vec<_>>>()?))
}

/// The mean of the members' subject shares, so that no heavy borrower speaks for the group.
/// A subject with too few readers to show is 0.
fn subject_mix(records: &Records, loans: &[&[Loan]], group: &Group) -> Vec<f64> {
    let mut totals = vec![(0.0, 0); Subject::COUNT];
    for &reader in &group.readers {
        for (total, share) in totals.iter_mut().zip(subject_shares(records, loans[reader])) {
            *total = (total.0 + share, total.1 + usize::from(share > 0.0));
        }
    }
    let borrowers: f64 = totals.iter().map(|total| total.0).sum();
    totals.iter().map(|&(sum, readers)| if readers >= FEWEST_SHOWN { sum / borrowers } else { 0.0 }).collect()
}

/// Each subject's share of those of `loans` that have one.
fn subject_shares(records: &Records, loans: &[Loan]) -> Vec<f64> {
    let mut counts = vec![0.0; Subject::COUNT];
    loans.iter().for_each(|loan| counts[records.books[loan.book].subject.0] += 1.0);
    counts[Subject::UNCLASSIFIED.0] = 0.0;
    let total = counts.iter().sum::<f64>().max(1.0);
    counts.iter().map(|count| count / total).collect()
}

fn top_words(interests: &Interests, weights: impl Iterator<Item = (usize, f64)>) -> String {
    list_best(weights.filter(|&(term, _)| Interests::is_word(term)), TERMS_NAMED, |term| interests.term(term))
}
