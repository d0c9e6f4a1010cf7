//! Says in words what each group's centre shows, and breaks the groups down by sex or major.

use std::collections::BTreeMap;

use super::settings::{Campus, Frequency, Surplus};
use crate::exhibit::{Cell, Heading, Section, Table, format_number};
use crate::input::Text;
use crate::stats::Summary;
use crate::studies::{FEWEST_SHOWN, FeatureTable, Groups};

/// A centre is typical within this many standard deviations of the mean of all students.
const TYPICAL: f64 = 0.4;
/// A centre is very high or very low from this many standard deviations on.
const MARKED: f64 = 1.5;

pub fn section(
    table: &FeatureTable,
    groups: &Groups,
    traits: &[(String, Text)],
    settings: &Campus,
) -> Section {
    let mut sizes = vec![0; groups.centers.nrows()];
    members(groups).for_each(|(_, group)| sizes[group] += 1);
    let mut exhibits = vec![descriptions(table, groups, &sizes, settings).into()];
    exhibits.extend(
        traits.iter().map(|(name, values)| breakdown(table.name, name, values, groups, &sizes).into()),
    );
    let subject = match table.name {
        "dfm" => "balance, frequency and spending",
        "living" => "canteen and other spending",
        _ => "the price and number of meals",
    };
    let text = "A description is of a group's average. It is not a finding about any student in it.";
    Section::new(&format!("Groups by {subject}"), vec![text.to_owned()], exhibits)
}

/// Each row that is in a group, and that group.
fn members<'a>(groups: &Groups<'a>) -> impl Iterator<Item = (usize, usize)> + 'a {
    groups.labels.iter().enumerate().filter_map(|(row, &label)| Some((row, usize::try_from(label).ok()?)))
}

fn descriptions(table: &FeatureTable, groups: &Groups, sizes: &[usize], settings: &Campus) -> Table {
    let (columns, values) = (&table.dataset.columns, &table.dataset.values);
    let mut averaged = vec![0; sizes.len()];
    groups.averaged.iter().filter(|&&group| group >= 0).for_each(|&group| averaged[group as usize] += 1);
    // With a group that is not shown among them, its centre would follow from the averages by subtraction.
    let is_counted =
        |&row: &usize| averaged.get(groups.averaged[row] as usize).is_some_and(|&size| size >= FEWEST_SHOWN);
    let counted = Vec::from_iter((0..values.nrows()).filter(is_counted));
    let summary =
        |column: usize| Summary::of(&Vec::from_iter(counted.iter().map(|&row| values[[row, column]])));
    let everyone: Vec<_> = (0..columns.len()).filter_map(summary).collect();
    let rows = groups.centers.rows().into_iter().zip(sizes).enumerate().map(|(group, (center, &size))| {
        let is_shown = averaged[group] >= FEWEST_SHOWN;
        let deviations = columns.iter().zip(center).zip(&everyone);
        let deviations: Vec<_> =
            deviations.map(|((column, &value), all)| Deviation::new(column, value, all)).collect();
        let mut row = vec![format!("Group {group}").into(), size.into()];
        row.extend(center.iter().map(|&value| Cell::from(is_shown.then_some(value))));
        row.push(match is_shown {
            true if counted.len() == averaged[group] => "No other group is large enough to compare.".into(),
            true => describe(&deviations, settings).into(),
            false => "Too few students to describe.".into(),
        });
        row
    });
    let caption = format!(
        "Each group's centre, in the records' own units, with totals per month. A value is typical within \
         {TYPICAL} standard deviations of all students' average, and very high or low from {MARKED}."
    );
    let heading = Heading::new(
        format!("{}-profiles", table.name),
        format!("The {} groups in words", table.name),
        caption,
    );
    let names =
        ["Group", "Students"].into_iter().chain(columns.iter().map(String::as_str)).chain(["Description"]);
    Table::new(heading, names, rows)
}

/// How far a group's centre lies from the mean of all students, in one column.
struct Deviation<'a> {
    column: &'a str,
    /// In standard deviations from the average.
    z_score: f64,
    average: f64,
}

impl<'a> Deviation<'a> {
    fn new(column: &'a str, value: f64, all: &Summary) -> Self {
        let z_score = all.sd.filter(|&sd| sd > 0.0).map_or(0.0, |sd| (value - all.mean) / sd);
        Self { column, z_score, average: all.mean }
    }

    fn in_words(&self, settings: &Campus) -> String {
        const LEVELS: [&str; 2] = ["low", "high"];
        const NUMBERS: [&str; 2] = ["few", "many"];
        const PRICES: [&str; 2] = ["cheap or no", "costly"];
        let (adjectives, noun) = match self.column {
            "deposit" => (LEVELS, "balances"),
            "frequency" if settings.frequency == Frequency::Visits => (NUMBERS, "visits"),
            "frequency" => (NUMBERS, "purchases"),
            "monetary" => (LEVELS, "spending"),
            "canteen" => (LEVELS, "canteen spending"),
            "other" => (LEVELS, "spending elsewhere"),
            "surplus" if settings.surplus == Surplus::Deposited => (LEVELS, "top-ups"),
            "surplus" => (LEVELS, "last balances"),
            // A student who never has a meal spends 0 on it, so a low mean need not be a low price.
            "breakfast" => (PRICES, "breakfasts"),
            "lunch" => (PRICES, "lunches"),
            "dinner" => (PRICES, "dinners"),
            _ => (NUMBERS, "canteen meals"),
        };
        let very = if self.z_score.abs() >= MARKED { "very " } else { "" };
        let adjective = adjectives[usize::from(self.z_score > 0.0)];
        format!("{very}{adjective} {noun} (against {} overall)", format_number(self.average))
    }
}

/// What sets a group apart, the most marked first.
fn describe(deviations: &[Deviation], settings: &Campus) -> String {
    let mut marked: Vec<&Deviation> = deviations.iter().filter(|it| it.z_score.abs() > TYPICAL).collect();
    marked.sort_by(|a, b| b.z_score.abs().total_cmp(&a.z_score.abs()));
    if marked.is_empty() {
        return "Typical in every column.".to_owned();
    }
    let mut words = marked.iter().map(|it| it.in_words(settings)).collect::<Vec<_>>().join(", ");
    words[..1].make_ascii_uppercase();
    let rest = if marked.len() < deviations.len() { "; otherwise typical" } else { "" };
    format!("{words}{rest}.{}", reason_to_look(deviations))
}

/// The two patterns to which the paper draws a university's attention.
fn reason_to_look(deviations: &[Deviation]) -> &'static str {
    let z_score = |column| deviations.iter().find(|it| it.column == column).map_or(0.0, |it| it.z_score);
    if z_score("meals") > TYPICAL && z_score("lunch") + z_score("dinner") < -TYPICAL {
        " Eating in often and cheaply can be a reason to check that financial aid is known and within reach."
    } else if z_score("meals").min(z_score("canteen")) < -1.0 {
        " The records say little of how these students eat, which can be a reason to ask."
    } else {
        ""
    }
}

/// The share of each sex, major or the like that falls in each group.
fn breakdown(table: &str, name: &str, values: &Text, groups: &Groups, sizes: &[usize]) -> Table {
    let shown: Vec<usize> = (0..sizes.len()).filter(|&group| sizes[group] >= FEWEST_SHOWN).collect();
    let mut counts: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    let mut pooled = vec![0; sizes.len()];
    let in_shown = || members(groups).filter(|&(_, group)| sizes[group] >= FEWEST_SHOWN);
    let mut totals = vec![0; values.values.len()];
    in_shown().for_each(|(row, _)| totals[values.codes[row] as usize] += 1);
    for (row, group) in in_shown() {
        let (value, is_rare) = (values.get(row), totals[values.codes[row] as usize] < FEWEST_SHOWN);
        match is_rare || value.is_empty() {
            true => pooled[group] += 1,
            false => counts.entry(value).or_insert_with(|| vec![0; sizes.len()])[group] += 1,
        }
    }
    let row = |(value, counts): (&str, Vec<usize>)| {
        let total: usize = counts.iter().sum();
        let share = |&group: &usize| {
            (total >= FEWEST_SHOWN).then(|| Cell::Share(counts[group] as f64 / total as f64))
        };
        (total > 0).then(|| {
            [value.into(), total.into()].into_iter().chain(shown.iter().map(share).map(Cell::from)).collect()
        })
    };
    let rows = counts.into_iter().chain([("Rare or not given", pooled)]).filter_map(row);
    let columns = [name.to_owned(), "Students".to_owned()]
        .into_iter()
        .chain(shown.iter().map(|group| format!("Group {group}")));
    let caption = format!(
        "The share of each row's students in each group. Values with fewer than {FEWEST_SHOWN} students are \
         pooled, and groups that small are left out."
    );
    let stem: String = name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "-");
    Table::new(
        Heading::new(format!("{table}-by-{stem}"), format!("The {table} groups by {name}"), caption),
        columns,
        rows,
    )
}
