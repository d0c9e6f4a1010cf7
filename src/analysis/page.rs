//! Puts the findings in order as one page.

use indexmap::IndexSet;

use super::comparisons::{self, Comparison};
use super::sample::{badged, badged_as_study, by_dataset, case_label, dataset_label};
use super::{cautions, figures, fits, groups, k_choice, listed, ranking, summary};
use crate::Result;
use crate::exhibit::{Exhibit, Heading, Page, Section};
use crate::experiment::spec::{ExhibitKind, ExhibitSpec, Paper};
use crate::input::counted;
use crate::runner::{GroupsFound, KChoice, Results};

/// The most datasets and metrics that get a figure which nobody asked for.
const MOST_DRAWN: usize = 4;

/// With claims, the terminal shows scores only if they take no more rows than this.
const MOST_PRINTED: usize = 12;

/// The page without its verdicts and declared exhibits, and the sections for the terminal.
pub fn compose(results: &Results, tests: &[Comparison]) -> Result<(Page, Vec<Section>)> {
    let (experiment, outline) = (&results.experiment, results.outline());
    let cases: Vec<usize> = (0..outline.cases.len()).collect();
    let (mut sections, mut brief) =
        (study(&results.study, |heading| badged_as_study(heading, results)), Vec::new());

    for cases in by_dataset(outline, &cases) {
        let first_runs = || cases.iter().filter_map(|&case| results.runs_of(case).first());
        let choice = first_runs().find_map(|run| run.details.k_choice.as_deref());
        let described: Vec<(usize, &GroupsFound)> =
            first_runs().filter_map(|run| Some((run.case, run.details.groups.as_deref()?))).collect();
        for &(case, found) in &described {
            let whole = groups_section(results, case, found, choice);
            let profile = study(&found.profile, |heading| badged(heading, results, &[case]));
            // A study says what its groups mean better than their columns do.
            let tables = |section: &Section| {
                section.exhibits.iter().find(|it| matches!(it, Exhibit::Table(_))).cloned()
            };
            let overview = profile.iter().find_map(tables).or_else(|| tables(&whole));
            brief.push(section(&whole.title, whole.text.clone(), overview.into_iter().collect()));
            sections.extend([whole].into_iter().chain(profile));
        }
        if let Some(choice) = choice {
            let title = format!("Choosing k for {}", dataset_label(outline, cases[0]));
            let exhibits = k_choice::exhibits(choice, |name, title, caption| {
                dataset_heading(results, cases[0], name, title, caption)
            });
            sections.push(section(&title, vec![k_choice::sentence(choice)], exhibits.into()));
        }
    }

    let mut scores = default_tables(results, tests, &cases);
    brief.push(section("", Vec::new(), scores.clone()));
    if !experiment.claims.is_empty() && (cases.len() > MOST_PRINTED || experiment.study.is_some()) {
        brief.clear();
    }
    for whole in ranking::sections(results)? {
        brief.push(Section { exhibits: whole.exhibits[..1].to_vec(), ..whole.clone() });
        sections.push(whole);
    }
    scores.extend(default_figure(results)?);
    sections.push(section("Scores", Vec::new(), scores));
    sections.push(section("Inside the fits", Vec::new(), fits::exhibits(results, &cases)));
    let page = Page {
        title: experiment.title.clone().or(experiment.name.clone()).unwrap_or_default(),
        lead: experiment.paper.iter().map(citation).chain(experiment.about.clone()).collect(),
        claims: Vec::new(),
        cautions: cautions::all(results, &cases),
        sections,
        provenance: provenance(results),
    };
    Ok((page, brief))
}

fn section(title: &str, text: Vec<String>, exhibits: Vec<Exhibit>) -> Section {
    Section { title: title.to_owned(), text, exhibits }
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

fn groups_section(results: &Results, case: usize, found: &GroupsFound, choice: Option<&KChoice>) -> Section {
    let dataset = results.outline().dataset(case);
    let heading =
        |name: &str, title: &str, caption: &str| dataset_heading(results, case, name, title, caption);
    let (method, groups) = (case_label(results.outline(), case), counted(found.sizes.len(), "group"));
    let used = format!(
        "{method} finds {groups} in {}, on {}.",
        counted(dataset.rows, "row"),
        some_of(&dataset.columns)
    );
    let chosen =
        choice.filter(|_| results.runs_of(case)[0].details.chosen_k.is_some()).map(k_choice::sentence);
    let exhibits = vec![
        groups::overview(
            found,
            &dataset.columns,
            heading("groups", "Groups", "The largest first. An offset is from the mean of all rows."),
        )
        .into(),
        groups::centers(
            found,
            &dataset.columns,
            heading("centers", "Centres", "Each group's mean, in the data's own units."),
        )
        .into(),
        groups::view(
            found,
            heading(
                "view",
                "The groups in two dimensions",
                "Up to 3,000 rows, on the first two principal components.",
            ),
        )
        .into(),
    ];
    let note = results.runs_of(case)[0]
        .parts
        .first()
        .filter(|scores| !scores.note.is_empty())
        .map(|scores| format!("Note: {}.", scores.note));
    let text = [used].into_iter().chain(note).chain(chosen).chain(groups::checks(&found.structure)).collect();
    section(&format!("Groups in {}", dataset_label(results.outline(), case)), text, exhibits)
}

/// The names of `columns`, or of the first of very many.
fn some_of(columns: &[String]) -> String {
    const MOST_NAMED: usize = 30;
    let more =
        columns.len().checked_sub(MOST_NAMED).filter(|&more| more > 0).map(|more| format!("{more} more"));
    listed(columns.iter().take(MOST_NAMED).cloned().chain(more))
}

pub fn default_tables(results: &Results, tests: &[Comparison], cases: &[usize]) -> Vec<Exhibit> {
    let heading = Heading::new(
        "summary",
        "Summary",
        "Mean ± standard deviation over the repeats, with each dataset's best in bold.",
    );
    let mut tables = vec![summary::table(results, heading, cases, &results.outline().metrics, None).into()];
    if !tests.is_empty() && results.experiment.declared().all(|spec| spec.kind != ExhibitKind::Tests) {
        let heading = Heading::new(
            "comparisons",
            "Paired tests",
            "Runs are paired by repeat. Each p-value is adjusted within its family.",
        );
        tables.push(comparisons::table(results, heading, tests, |_, _| true).into());
    }
    tables
}

/// A picture of the scores, for an experiment that declares none and has something to compare.
fn default_figure(results: &Results) -> Result<Option<Exhibit>> {
    let outline = results.outline();
    let has_repeats = outline.datasets.iter().any(|dataset| dataset.repeats > 1);
    if results.experiment.declared().any(|spec| spec.kind.goes_under("figures"))
        || outline.metrics.is_empty()
        || !(has_repeats || outline.cases.len() > outline.datasets.len())
    {
        return Ok(None);
    }
    let spec = ExhibitSpec {
        kind: if has_repeats { ExhibitKind::Boxes } else { ExhibitKind::Bars },
        metric: outline.metrics.iter().take(MOST_DRAWN).map(|metric| metric.name.clone()).collect(),
        dataset: outline.dataset_names().into_iter().take(MOST_DRAWN).cloned().collect(),
        ..ExhibitSpec::default()
    };
    let caption = if has_repeats {
        "Each box spans the middle half of the repeats, around their median."
    } else {
        "One run each."
    };
    let mut figure = figures::figure(results, &spec, Heading::new("scores", "Scores by algorithm", caption))?;
    figure.panels.truncate(MOST_DRAWN * spec.metric.len());
    Ok(Some(figure.into()))
}

fn citation(paper: &Paper) -> String {
    let year = paper.year.map(|year| year.to_string());
    let doi = paper.doi.as_ref().map(|doi| format!("doi:{doi}"));
    let parts = [&paper.authors, &year, &paper.title, &paper.journal, &doi];
    parts.into_iter().flatten().map(|part| part.trim_end_matches('.')).collect::<Vec<_>>().join(". ")
}

fn provenance(results: &Results) -> Vec<(String, String)> {
    let (experiment, outline, machine) = (&results.experiment, results.outline(), &results.manifest.machine);
    let split = experiment.split.map(|share| {
        format!(
            " Each repeat fits on {} of the rows, and scores both parts.",
            crate::exhibit::format_share(share)
        )
    });
    let runs = format!(
        "{} from seed {}.{}",
        counted(results.runs.len(), "run"),
        experiment.seed,
        split.unwrap_or_default()
    );
    let mut lines = vec![("Runs".to_owned(), runs)];
    lines.extend(
        (!results.manifest.notes.is_empty())
            .then(|| ("Records".to_owned(), results.manifest.notes.join(" "))),
    );
    for dataset in &outline.datasets {
        let kind = if dataset.synthetic { "Synthetic: " } else { "" };
        let size =
            format!("{} of {}", counted(dataset.rows, "row"), counted(dataset.columns.len(), "column"));
        let text = format!("{kind}{size}, checksum {}. {}", dataset.checksum, dataset.notes.join(" "));
        lines.push((format!("Dataset {}", dataset.point.qualify(&dataset.name)), text));
    }
    let foreign: IndexSet<&String> =
        outline.algorithms.iter().filter(|it| !it.same_bits).map(|it| &it.name).collect();
    let exception = if foreign.is_empty() {
        String::new()
    } else {
        format!(", except for {}, which is not our code", listed(foreign))
    };
    let again = format!(
        "Running experiment.yaml, which has every setting, gives the same runs.csv on any machine{exception}."
    );
    let workers =
        format!("{}, {} at a time", counted(machine.threads, "thread"), counted(machine.jobs, "run"));
    lines.push(("Release".to_owned(), format!("recluster {}. {again}", results.manifest.release)));
    let others =
        if results.manifest.other_machines.is_empty() { "" } else { " Some runs were timed otherwise." };
    lines.push((
        "Machine".to_owned(),
        format!(
            "{}, {} on {}, {}, {workers}.{others}",
            machine.processor, machine.os, machine.arch, machine.simd
        ),
    ));
    lines
}
