//! The groups against columns that were not clustered on, such as sex and major.
//!
//! The tables may be shared. So a group that is too small to describe is in no cell and in no total, and a value
//! that few rows have is never named, nor counted on its own. Nor are a few rows that have none.

use std::collections::BTreeMap;

use super::{Output, named_row};
use crate::data::{Dataset, Descriptor, Entry};
use crate::exhibit::{Cell, Heading, Section, Table, distinct_stems, format_number, format_p, format_share};
use crate::input::counted;
use crate::stats::Association;

/// A column with more different numbers than this is cut into bands.
const MOST_NUMBERS: usize = 12;
const BANDS: usize = 4;
/// The most values that a table names.
const MOST_NAMED: usize = 40;
/// The p-value below which an association is beyond chance.
const LEVEL: f64 = 0.05;

/// A section for each of the dataset's descriptors. `labels` has the group of each record that was not dropped.
/// A group or a value needs the `fewest` rows to be shown.
pub fn cross_tabulate(dataset: &Dataset, labels: &[i32], fewest: usize) -> Output {
    if dataset.descriptors.is_empty() {
        return Output::default();
    }
    let mut members: BTreeMap<i32, Vec<usize>> = BTreeMap::new();
    let kept = (0..).filter(|record| dataset.records.dropped.binary_search(record).is_err());
    labels.iter().zip(kept).for_each(|(&label, record)| members.entry(label).or_default().push(record));
    members.retain(|&label, records| label >= 0 && records.len() >= fewest);

    let unshown =
        labels.len() + dataset.records.dropped.len() - members.values().map(Vec::len).sum::<usize>();
    let scope = (unshown > 0).then(|| {
        let rows = counted(unshown, "row");
        format!("No figure includes the {rows} in no group, or in a group of fewer than {fewest}.")
    });
    let stems = distinct_stems(dataset.descriptors.iter().map(|descriptor| descriptor.name.as_str()));
    let section = |(descriptor, stem): (&Descriptor, String)| {
        let mut section = Crosstab::new(descriptor, &members, fewest).section(&stem, fewest);
        section.text.extend(scope.clone());
        section
    };
    Output { sections: dataset.descriptors.iter().zip(stems).map(section).collect(), ..Output::default() }
}

/// One line of a table: a value or several, and how many rows of each group have it.
#[derive(Clone)]
struct Line {
    name: String,
    counts: Vec<usize>,
}

impl Line {
    fn sum<'a>(name: String, lines: impl IntoIterator<Item = &'a Self>, groups: usize) -> Self {
        let mut counts = vec![0; groups];
        for line in lines {
            counts.iter_mut().zip(&line.counts).for_each(|(sum, count)| *sum += count);
        }
        Self { name, counts }
    }

    fn total(&self) -> usize {
        self.counts.iter().sum()
    }
}

struct Crosstab<'a> {
    column: &'a str,
    groups: Vec<i32>,
    values: Vec<Line>,
    /// The line of the values that are too rare to name.
    pool: Option<Line>,
    /// The lines of the rows with no value, unless they are so few as to be in the pool.
    gaps: Vec<Line>,
    sizes: Line,
}

impl<'a> Crosstab<'a> {
    fn new(descriptor: &'a Descriptor, members: &BTreeMap<i32, Vec<usize>>, fewest: usize) -> Self {
        let empty = |name: &str| Line { name: name.to_owned(), counts: vec![0; members.len()] };
        let mut values = Vec::from_iter(descriptor.values.iter().map(|name| empty(name)));
        let mut gaps = vec![empty("(missing)"), empty("(not in the joined file)")];
        for (group, records) in members.values().enumerate() {
            for &record in records {
                let line = match descriptor.entries[record] {
                    Entry::Value(value) => &mut values[value],
                    Entry::Missing => &mut gaps[0],
                    Entry::Unmatched => &mut gaps[1],
                };
                line.counts[group] += 1;
            }
        }
        let sizes = Line::sum("all rows".to_owned(), values.iter().chain(&gaps), members.len());
        if let Some(numbers) = &descriptor.numbers {
            values = in_order(numbers, values, members.len());
        }
        [&mut values, &mut gaps].into_iter().for_each(|lines| lines.retain(|line| line.total() > 0));
        let few_gaps = Vec::from_iter(gaps.extract_if(.., |line| line.total() < fewest));
        let pool = pool_the_rare(&mut values, few_gaps, fewest, members.len());
        Self {
            column: &descriptor.name,
            groups: members.keys().copied().collect(),
            values,
            pool,
            gaps,
            sizes,
        }
    }

    fn section(&self, stem: &str, fewest: usize) -> Section {
        let (column, title) = (self.column, format!("The groups by {}", self.column));
        if self.values.is_empty() {
            let text =
                format!("Too few rows share a value of {column} for a table that gives none of them away.");
            return Section::new(&title, vec![text], Vec::new());
        }
        let names = || {
            let groups = self.groups.iter().map(|group| format!("group {group}"));
            [column.to_owned()].into_iter().chain(groups).chain(["together".to_owned()])
        };
        let with_total = |line: &Line| Vec::from_iter(line.counts.iter().copied().chain([line.total()]));
        let lines = || self.values.iter().chain(&self.pool).chain(&self.gaps);
        let shares = |line: &Line| {
            let pairs = with_total(line).into_iter().zip(with_total(&self.sizes));
            named_row(&line.name, pairs.map(|(count, size)| Cell::Share(count as f64 / size as f64)))
        };
        let counts = |line: &Line| named_row(&line.name, with_total(line));
        let mut tables = [
            Table::new(
                Heading::new(format!("by-{stem}"), &title, "Each share is of all the rows in its group."),
                names(),
                lines().map(shares).chain([counts(&self.sizes)]),
            ),
            Table::new(
                Heading::new(
                    format!("by-{stem}-counts"),
                    format!("{title}, in rows"),
                    "The counts behind the shares.",
                ),
                names(),
                lines().chain([&self.sizes]).map(counts),
            ),
        ];
        if self.pool.is_some() {
            let note =
                format!("Rare values are pooled, so that each line of values has {fewest} rows or more.");
            tables.iter_mut().for_each(|table| table.notes.push(note.clone()));
        }
        Section::new(&title, self.findings(), tables.map(Into::into).into())
    }

    /// Whether the groups differ by more than chance, and if they do, what stands out most.
    fn findings(&self) -> Vec<String> {
        let (column, known) = (self.column, self.values.iter().chain(&self.pool));
        let counts = Vec::from_iter(known.map(|line| line.counts.clone()));
        let Some(Association { chi_squared, df, p, v, is_rough }) = Association::of(&counts) else {
            return vec![format!(
                "There is nothing to test: that takes two groups and two values of {column}."
            )];
        };
        let verdict = match p < LEVEL {
            true => format!("The groups differ in {column} by more than chance"),
            false => format!("The groups differ in {column} by no more than chance could give"),
        };
        let rows = counted(counts.iter().flatten().sum(), "row");
        let rough = if is_rough { " Many cells are small, so p is only rough." } else { "" };
        let test = format!(
            "{verdict}: over {rows}, χ² is {chi_squared:.1} on {} of freedom, p is {}, and Cramér's V \
            is {v:.2} on a scale from 0 to 1.{rough}",
            counted(df, "degree"),
            format_p(p)
        );
        [test].into_iter().chain(self.most_marked().filter(|_| p < LEVEL)).collect()
    }

    /// The cell that is farthest above its expected count, in Pearson's residuals.
    fn most_marked(&self) -> Option<String> {
        let overall = |line: &Line| line.total() as f64 / self.sizes.total() as f64;
        let residual = |&(line, group): &(&Line, usize)| {
            let expected = overall(line) * self.sizes.counts[group] as f64;
            (line.counts[group] as f64 - expected) / expected.sqrt()
        };
        let cells =
            self.values.iter().flat_map(|line| (0..self.groups.len()).map(move |group| (line, group)));
        let (line, group) = cells.max_by(|a, b| residual(a).total_cmp(&residual(b)))?;
        let (count, size) = (line.counts[group], self.sizes.counts[group]);
        Some(format!(
            "What stands out most is {} in group {}: {count} of its {size} rows, or {}, against {} in the groups together.",
            line.name,
            self.groups[group],
            format_share(count as f64 / size as f64),
            format_share(overall(line))
        ))
    }
}

/// The lines of some `numbers` from the lowest, in bands of about equal size if they are many. No band's name gives
/// the least or the greatest number, since that would be one row's own.
fn in_order(numbers: &[f64], lines: Vec<Line>, groups: usize) -> Vec<Line> {
    let mut sorted = Vec::from_iter(numbers.iter().copied().zip(lines).filter(|(_, line)| line.total() > 0));
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (numbers, lines): (Vec<f64>, Vec<Line>) = sorted.into_iter().unzip();
    if lines.len() <= MOST_NUMBERS {
        return lines;
    }
    let (all, mut below, mut ends) = (lines.iter().map(Line::total).sum::<usize>(), 0, Vec::new());
    for (index, line) in lines[..lines.len() - 1].iter().enumerate() {
        let before = below * BANDS / all;
        below += line.total();
        ends.extend((below * BANDS / all > before).then_some(index + 1));
    }
    // If the greatest number has most of the rows, no band ends below it.
    ends.extend(ends.is_empty().then_some(lines.len() - 1));
    let bounds = [&[0], &ends[..], &[lines.len()]].concat();
    let band = |pair: &[usize]| {
        let edge = |end: usize| format_number(numbers[end - 1]);
        let name = match (pair[0], pair[1]) {
            (0, end) => format!("up to {}", edge(end)),
            (start, end) if end == lines.len() => format!("over {}", edge(start)),
            (start, end) => format!("over {}, up to {}", edge(start), edge(end)),
        };
        Line::sum(name, &lines[pair[0]..pair[1]], groups)
    };
    bounds.windows(2).map(band).collect()
}

/// Takes the rare values out of `lines`, and returns their sum with the `few_gaps`. If even that is rare, the rarest of
/// the other values joins it, or the pool would show which groups those few rows are in.
fn pool_the_rare(lines: &mut Vec<Line>, few_gaps: Vec<Line>, fewest: usize, groups: usize) -> Option<Line> {
    let mut totals = Vec::from_iter(lines.iter().map(Line::total));
    totals.sort_unstable_by(|a, b| b.cmp(a));
    let least = totals.get(MOST_NAMED).map_or(fewest, |total| fewest.max(total + 1));
    let what = if few_gaps.is_empty() { "rare" } else { "rare or missing" };
    let rare = Vec::from_iter(lines.extract_if(.., |line| line.total() < least).chain(few_gaps));
    let pool = (!rare.is_empty()).then(|| Line::sum(format!("({what} values)"), &rare, groups))?;
    match (0..lines.len()).min_by_key(|&line| lines[line].total()) {
        Some(rarest) if pool.total() < fewest => {
            let cover = lines.remove(rarest);
            Some(Line::sum(format!("{}, or a {what} value", cover.name), [&cover, &pool], groups))
        }
        _ => Some(pool),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exhibit::Exhibit;

    /// The section for records that are given as (group, value, how many). A dropped record comes first.
    fn section(records: &[(i32, &str, usize)]) -> Section {
        let mut values = Vec::from_iter(records.iter().map(|record| record.1.to_owned()));
        values.sort();
        values.dedup();
        let (mut labels, mut entries) = (Vec::new(), vec![Entry::Value(0)]);
        for &(group, value, count) in records {
            let entry = Entry::Value(values.iter().position(|it| it == value).unwrap());
            labels.extend(vec![group; count]);
            entries.extend(vec![if value.is_empty() { Entry::Missing } else { entry }; count]);
        }
        let numbers = values.iter().map(|value| value.parse().ok()).collect();
        let descriptors = vec![Descriptor { name: "it".into(), values, numbers, entries }];
        let mut dataset = Dataset { descriptors, ..Dataset::default() };
        dataset.records.dropped = vec![0];
        cross_tabulate(&dataset, &labels, 5).sections.remove(0)
    }

    fn counts(section: &Section) -> Vec<String> {
        let Exhibit::Table(table) = &section.exhibits[1] else { panic!("the counts are a table") };
        let text = |cell: &Cell| {
            if let Cell::Text(text) = cell { text.clone() } else { cell.value().unwrap().to_string() }
        };
        table.rows.iter().map(|row| Vec::from_iter(row.iter().map(text)).join("|")).collect()
    }

    #[test]
    fn a_small_group_is_in_no_cell_and_no_total() {
        let shown = [(0, "F", 24), (0, "M", 4), (0, "", 5), (1, "F", 6), (1, "M", 22)];
        let with = |value| section(&[&shown[..], &[(2, value, 4), (-1, value, 9)]].concat());
        assert_eq!(counts(&with("F")), ["F|24|6|30", "M|4|22|26", "(missing)|5|0|5", "all rows|33|28|61"]);
        assert_eq!(with("F"), with("M"));
        assert!(with("F").text.concat().contains("the 14 rows in no group"));
    }

    #[test]
    fn a_rare_value_is_neither_named_nor_counted_alone() {
        let common = [(0, "art", 20), (1, "law", 9), (1, "maths", 8)];
        let lone = section(&[&common[..], &[(0, "Sanskrit", 1)]].concat());
        assert_eq!(counts(&lone)[2], "maths, or a rare value|1|8|9");
        let several = section(&[&common[..], &[(0, "Sanskrit", 3), (1, "Greek", 2)]].concat());
        assert_eq!(counts(&several)[3], "(rare values)|3|2|5");
        assert!(!format!("{lone:?}{several:?}").contains("Sanskrit"));
        assert!(section(&[(0, "F", 1), (0, "M", 9), (1, "M", 9)]).exhibits.is_empty());
        assert!(section(&[(0, "F", 2), (1, "M", 2)]).exhibits.is_empty());
    }

    #[test]
    fn the_group_of_a_lone_row_with_no_value_is_not_given_away() {
        let common = [(0, "F", 20), (1, "F", 6), (0, "M", 8), (1, "M", 9)];
        let with = |gap, other| section(&[&common[..], &[(gap, "", 1), (other, "M", 1)]].concat());
        assert_eq!(counts(&with(0, 1))[1], "M, or a rare or missing value|9|10|19");
        assert_eq!(with(0, 1), with(1, 0));
    }

    #[test]
    fn many_numbers_go_in_bands() {
        let ages = Vec::from_iter((1..=20).map(|age| age.to_string()));
        let found =
            section(&Vec::from_iter(ages.iter().enumerate().map(|(at, age)| (at as i32 / 10, &**age, 1))));
        assert_eq!(
            counts(&found)[..4],
            ["up to 5|5|0|5", "over 5, up to 10|5|0|5", "over 10, up to 15|0|5|5", "over 15|0|5|5"]
        );
    }
}
