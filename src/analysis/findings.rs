//! What the runs and a study's records show, each with the cases that it rests on.

use indexmap::IndexMap;

use super::comparisons::Comparison;
use super::groups::Described;
use super::origin::Traced;
use super::sample::{all_cases, badged, badged_as_study, by_dataset, case_label, dataset_label};
use super::{comparison_table, k_choice, ranking, separation, some_of, summary};
use crate::Result;
use crate::exhibit::{Exhibit, Heading, Section};
use crate::experiment::spec::ExhibitKind;
use crate::input::counted;
use crate::runner::{GroupsFound, Results};
use crate::structure::KChoice;

/// Something that the results show once, and not repeat by repeat.
pub struct Finding {
    pub section: Section,
    /// The cases that it rests on. There are none if it is of a study's records alone.
    pub cases: Vec<usize>,
    /// The part of it for the terminal, if any.
    pub brief: Option<Section>,
}

/// All that the results show once.
#[derive(Default)]
pub struct Findings {
    /// What a study's records show, then each dataset's groups and its choice of k.
    pub descriptions: Vec<Finding>,
    pub rankings: Vec<Finding>,
}

impl Findings {
    pub fn new(results: &Results) -> Result<Self> {
        Ok(Self { descriptions: descriptions(results), rankings: rankings(results)? })
    }

    pub fn iter(&self) -> impl Iterator<Item = &Finding> {
        self.descriptions.iter().chain(&self.rankings)
    }
}

fn descriptions(results: &Results) -> Vec<Finding> {
    let outline = results.outline();
    let finding = |section, cases: &[usize]| Finding { section, cases: cases.to_vec(), brief: None };
    let records = study(&results.study, |heading| badged_as_study(heading, results));
    let mut findings: Vec<Finding> = records.into_iter().map(|section| finding(section, &[])).collect();
    for cases in by_dataset(outline, &all_cases(results)) {
        let first_runs = || cases.iter().filter_map(|&case| results.runs_of(case).first());
        for (case, found) in first_runs().filter_map(|run| Some((run.case, run.details.groups.as_deref()?))) {
            let whole = groups_section(results, case, found);
            let profile = study(&found.profile, |heading| badged(heading, results, &[case]));
            // A study says what its groups mean better than their columns do.
            let table = |section: &Section| {
                section.exhibits.iter().find(|it| matches!(it, Exhibit::Table(_))).cloned()
            };
            let is_study = results.experiment.study.is_some();
            let overview = profile.iter().find_map(table).filter(|_| is_study).or_else(|| table(&whole));
            let brief = Some(Section::new(&whole.title, whole.text.clone(), overview.into_iter().collect()));
            findings.push(Finding { brief, ..finding(whole, &[case]) });
            let of_profile = |section: Section| Finding {
                brief: (!is_study).then(|| section.clone()),
                ..finding(section, &[case])
            };
            findings.extend(profile.into_iter().map(of_profile));
        }
        let choices = first_runs().filter_map(|run| run.details.k_choice.as_deref());
        let by_rule: IndexMap<_, &KChoice> = choices.map(|choice| (choice.rule, choice)).collect();
        for choice in by_rule.into_values() {
            let title = format!("Choosing k for {}", dataset_label(outline, cases[0]));
            let exhibits = k_choice::exhibits(choice, |name, title, caption| {
                dataset_heading(results, cases[0], name, title, caption)
            });
            findings.push(finding(
                Section::new(&title, vec![k_choice::sentence(choice)], exhibits.into()),
                cases,
            ));
        }
    }
    findings
}

fn rankings(results: &Results) -> Result<Vec<Finding>> {
    let cases = results.experiment.ranking.as_ref().map(|spec| results.outline().select(spec.selection()));
    let finding = |section: Section| Finding {
        brief: Some(Section { exhibits: section.exhibits[..1].to_vec(), ..section.clone() }),
        cases: cases.clone().unwrap_or_default(),
        section,
    };
    Ok(ranking::sections(results)?.into_iter().map(finding).collect())
}

/// A study's sections, each exhibit marked by `badged`.
fn study(sections: &[Section], badged: impl Fn(Heading) -> Heading) -> Vec<Section> {
    let mut sections = sections.to_vec();
    for exhibit in sections.iter_mut().flat_map(|section| &mut section.exhibits) {
        *exhibit.heading_mut() = badged(exhibit.heading().clone());
    }
    sections
}

/// The heading of an exhibit that each dataset may have one of.
fn dataset_heading(results: &Results, case: usize, name: &str, title: &str, caption: &str) -> Heading {
    let dataset = dataset_label(results.outline(), case);
    let heading = match results.outline().datasets.len() {
        1 => Heading::new(name, title, caption),
        _ => Heading::new(format!("{name}-{dataset}"), format!("{title}: {dataset}"), caption),
    };
    badged(heading, results, &[case])
}

fn groups_section(results: &Results, case: usize, found: &GroupsFound) -> Section {
    let dataset = results.outline().dataset(case);
    let heading =
        |name: &str, title: &str, caption: &str| dataset_heading(results, case, name, title, caption);
    let (method, groups) = (case_label(results.outline(), case), counted(found.sizes.len(), "group"));
    let has_columns =
        !found.portraits.means.is_empty() || found.sizes.iter().all(|&size| size < found.fewest_shown);
    let columns = if has_columns { some_of(&dataset.columns, 30) } else { "their distances".to_owned() };
    let used = format!("{method} finds {groups} in {}, on {columns}.", counted(dataset.rows, "row"));
    let choice = results.runs_of(case)[0].details.k_choice.as_deref();
    let exhibits = Described { found, columns: &dataset.columns }.exhibits(heading);
    let note = results.runs_of(case)[0]
        .parts
        .first()
        .filter(|scores| !scores.note.is_empty() && choice.is_none_or(|choice| choice.k > 1))
        .map(|scores| format!("Note: {}.", scores.note));
    let text = [used]
        .into_iter()
        .chain(dataset.caveat())
        .chain(note)
        .chain(choice.map(k_choice::sentence))
        .chain(separation::checks(found, &dataset.columns))
        .collect();
    Section::new(&format!("Groups in {}", dataset_label(results.outline(), case)), text, exhibits)
}

/// The summary, and the paired tests unless the experiment shows them itself.
pub fn score_tables(results: &Results, tests: &[Comparison]) -> Vec<Traced> {
    let heading = Heading::new(
        "summary",
        "Summary",
        "Mean ± standard deviation over the repeats, with each dataset's best in bold.",
    );
    let mut tables =
        vec![summary::table(results, heading, &all_cases(results), &results.outline().metrics, None)];
    if !tests.is_empty() && results.experiment.declared().all(|spec| spec.kind != ExhibitKind::Tests) {
        let heading = Heading::new(
            "comparisons",
            "Paired tests",
            "Runs are paired by repeat. Each p-value is adjusted within its family.",
        );
        tables.push(comparison_table::table(results, heading, tests, |_| true));
    }
    tables
}
