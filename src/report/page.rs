//! Puts the findings and the verdicts in order as one page.

use indexmap::{IndexMap, IndexSet};

use super::placement;
use crate::analysis::{Analysis, Finding, listed};
use crate::exhibit::{ClaimLine, Exhibit, Section, format_share};
use crate::experiment::Measure;
use crate::experiment::spec::Paper;
use crate::input::counted;
use crate::runner::Results;

/// With claims, the terminal shows scores only if they take no more rows than this.
const MOST_PRINTED: usize = 6;

/// A report: verdicts first, then the exhibits, then method and provenance.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Page {
    pub title: String,
    /// Paragraphs under the title: the paper, the question, the main finding.
    pub lead: Vec<String>,
    /// One line for each claim and reading. The readings of a claim are adjacent.
    pub claims: Vec<ClaimLine>,
    /// What the verdicts add up to, beyond their counts.
    pub outlook: Vec<String>,
    /// What a reader should know before trusting a score.
    pub cautions: Vec<String>,
    pub sections: Vec<Section>,
    /// What a terminal shows in the place of the sections.
    pub brief: Vec<Section>,
    /// Each metric's name and definition.
    pub definitions: Vec<(String, String)>,
    /// How the results were made, as (term, description).
    pub provenance: Vec<(String, String)>,
}

impl Page {
    pub fn new(results: &Results, analysis: Analysis) -> Self {
        let (experiment, brief) = (&results.experiment, brief(results, &analysis));
        let Analysis { findings, mut scores, figure, fits, declared, claims, outlook, cautions, .. } =
            analysis;
        scores.extend(figure);
        let mut sections: Vec<Section> =
            findings.descriptions.into_iter().chain(findings.rankings).map(|it| it.section).collect();
        sections.push(Section::new("Scores", Vec::new(), scores));
        sections.push(Section::new("Inside the fits", Vec::new(), fits));
        let mut page = Self {
            title: experiment.title.clone().or(experiment.name.clone()).unwrap_or_default(),
            lead: experiment.paper.iter().map(citation).chain(experiment.about.clone()).collect(),
            claims,
            outlook,
            cautions,
            sections,
            brief,
            definitions: definitions(results),
            provenance: provenance(results),
        };
        placement::open_with(&mut page, experiment, declared);
        page
    }

    /// The page of several results over time.
    pub fn of_history(sections: Vec<Section>) -> Self {
        let lead = "The results are numbered in the order given. A line joins only runs on the same data.";
        Self { title: "History".to_owned(), lead: vec![lead.to_owned()], sections, ..Self::default() }
    }
}

fn brief(results: &Results, analysis: &Analysis) -> Vec<Section> {
    let briefs = |findings: &[Finding]| findings.iter().filter_map(|it| it.brief.clone()).collect::<Vec<_>>();
    let rows = |exhibit: &Exhibit| if let Exhibit::Table(table) = exhibit { table.rows.len() } else { 0 };
    let is_long =
        analysis.scores.iter().map(rows).sum::<usize>() > MOST_PRINTED || results.experiment.study.is_some();
    let rankings = briefs(&analysis.findings.rankings);
    if is_long && !results.claims.is_empty() {
        return rankings;
    }
    let scores = Section::new("", Vec::new(), analysis.scores.clone());
    [briefs(&analysis.findings.descriptions), vec![scores], rankings].concat()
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
    let define = |it: &Measure| match it.about.trim_end_matches('.') {
        "" => format!("Added by the experimenter; {} is better.", it.better.name()),
        about => format!("{about}; {} is better.", it.better.name()),
    };
    all.iter().map(|(name, measure)| (name.clone(), define(measure))).collect()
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
        format!(" Each repeat fits on {} of the rows, and scores both parts.", format_share(share))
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
    if results
        .runs
        .iter()
        .any(|run| run.details.groups.as_ref().is_some_and(|it| it.picture.rows_per_dot > 1))
    {
        let text = "This report, tables/ and figures/ show no single row, and may be shared. The labels, the centres, \
                    the model and a study's CSV files concern single rows, and may not.";
        lines.push(("Sharing".to_owned(), text.to_owned()));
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
