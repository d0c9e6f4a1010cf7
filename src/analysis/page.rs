//! Puts the findings and the verdicts in order as one page.

use indexmap::{IndexMap, IndexSet};

use super::claims::{self, Judged};
use super::comparisons::Comparison;
use super::findings::{Finding, Findings, score_tables, section};
use super::{cautions, declared, figures, fits, listed};
use crate::Result;
use crate::exhibit::{Exhibit, Heading, Page, Section};
use crate::experiment::spec::{ExhibitKind, ExhibitSpec, Paper};
use crate::input::counted;
use crate::runner::Results;

/// The most datasets and metrics that get a figure which nobody asked for.
const MOST_DRAWN: usize = 4;

/// With claims, the terminal shows scores only if they take no more rows than this.
const MOST_PRINTED: usize = 6;

/// The page, and the sections for the terminal.
pub fn compose(
    results: &Results,
    tests: &[Comparison],
    Findings { descriptions, rankings }: Findings,
    judged: &[Judged],
) -> Result<(Page, Vec<Section>)> {
    let experiment = &results.experiment;
    let mut scores: Vec<Exhibit> =
        score_tables(results, tests).into_iter().map(|it| it.table.into()).collect();
    let briefs = |findings: &[Finding]| findings.iter().filter_map(|it| it.brief.clone()).collect::<Vec<_>>();
    let is_long = results.outline().cases.len() + tests.len() > MOST_PRINTED || experiment.study.is_some();
    let brief = match is_long && !results.claims.is_empty() {
        true => briefs(&rankings),
        false => {
            [briefs(&descriptions), vec![section("", Vec::new(), scores.clone())], briefs(&rankings)].concat()
        }
    };

    scores.extend(default_figure(results)?);
    let mut sections: Vec<Section> =
        descriptions.into_iter().chain(rankings).map(|finding| finding.section).collect();
    sections.push(section("Scores", Vec::new(), scores));
    sections.push(section("Inside the fits", Vec::new(), fits::exhibits(results)));
    let mut page = Page {
        title: experiment.title.clone().or(experiment.name.clone()).unwrap_or_default(),
        lead: experiment.paper.iter().map(citation).chain(experiment.about.clone()).collect(),
        claims: claims::lines(judged),
        outlook: claims::outlook(judged),
        cautions: cautions::all(results),
        sections,
        definitions: definitions(results),
        provenance: provenance(results),
    };
    declared::add_to(&mut page, results, tests)?;
    Ok((page, brief))
}

/// Each metric that is scored or claimed, with its definition.
fn definitions(results: &Results) -> Vec<(String, String)> {
    let outline = results.outline();
    let claimed =
        results.claims.iter().filter_map(|claim| claim.subject()).flat_map(|subject| &subject.metrics);
    let shown = results.experiment.declared().flat_map(|spec| spec.metric.iter().chain(&spec.x));
    let others = claimed.chain(shown).filter_map(|name| outline.measure(name).ok());
    let all: IndexMap<String, _> =
        outline.metrics.iter().cloned().chain(others).map(|it| (it.name.clone(), it)).collect();
    let define = |it: &crate::experiment::Measure| match it.about.trim_end_matches('.') {
        "" => format!("Added by the experimenter; {} is better.", it.better.name()),
        about => format!("{about}; {} is better.", it.better.name()),
    };
    all.iter().map(|(name, measure)| (name.clone(), define(measure))).collect()
}

/// A picture of the scores, for an experiment that declares none and has something to compare.
fn default_figure(results: &Results) -> Result<Option<Exhibit>> {
    let outline = results.outline();
    let has_repeats = outline.cases.iter().any(|case| case.repeats > 1);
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
        "The experiment that is saved with these results has every setting, and gives the same runs on any machine{exception}."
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
