//! The tables and figures that an experiment asks for.

use indexmap::IndexSet;
use serde_json::Value;

use super::comparisons::{self, Comparison};
use super::origin::Traced;
use super::sample::measures;
use super::{beside, figures, pivot, summary};
use crate::exhibit::{Cell, ClaimLine, Exhibit, Heading, Page, Panel, Section, Table, csv_number, file_stem};
use crate::experiment::spec::{ExhibitKind, ExhibitSpec};
use crate::runner::Results;
use crate::{Error, Result};

/// The table of `spec`, if it is one that sums up the repeats.
pub fn table(results: &Results, spec: &ExhibitSpec, tests: &[Comparison]) -> Result<Option<Traced>> {
    let (outline, heading) = (results.outline(), heading(spec));
    Ok(Some(match spec.kind {
        ExhibitKind::Summary => {
            let (cases, measures) = (outline.select(spec.selection()), measures(outline, &spec.metric)?);
            summary::table(results, heading, &cases, &measures, spec.part)
        }
        ExhibitKind::Tests => comparisons::table(results, heading, tests, |test, measure| {
            outline.picks(spec.selection(), test.a)
                && (spec.metric.is_empty() || spec.metric.contains(&measure.name))
        }),
        ExhibitKind::Pivot => pivot::table(results, spec, heading, tests)?,
        _ => return Ok(None),
    }))
}

/// The exhibit of `spec`, unless it is made from the verdicts or from other exhibits.
fn of_runs(results: &Results, spec: &ExhibitSpec, tests: &[Comparison]) -> Result<Option<Exhibit>> {
    Ok(match spec.kind {
        ExhibitKind::Copy | ExhibitKind::Claims => None,
        ExhibitKind::Summary | ExhibitKind::Tests | ExhibitKind::Pivot => {
            table(results, spec, tests)?.map(|traced| traced.table.into())
        }
        ExhibitKind::Settings => Some(settings(results, spec, heading(spec)).into()),
        ExhibitKind::HeatMap => Some(pivot::heat_map(results, spec, heading(spec))?.into()),
        ExhibitKind::Bars
        | ExhibitKind::Boxes
        | ExhibitKind::Curves
        | ExhibitKind::Scatter
        | ExhibitKind::PrecisionRecall => Some(figures::figure(results, spec, heading(spec))?.into()),
    })
}

/// Opens `page` with the declared exhibits. One that is copied leaves its old place.
pub fn add_to(page: &mut Page, results: &Results, tests: &[Comparison]) -> Result<()> {
    let (claims, mut exhibits, mut moved) = (&results.experiment.claims, Vec::new(), IndexSet::new());
    for exhibit in page.sections.iter_mut().flat_map(|section| &mut section.exhibits) {
        beside::add_published(exhibit, claims);
    }
    for spec in results.experiment.declared() {
        let exhibit = match of_runs(results, spec, tests)? {
            Some(exhibit) => Ok(exhibit),
            None if spec.kind == ExhibitKind::Claims => Ok(verdicts(spec, &page.claims).into()),
            None => copy(spec, &page.sections),
        };
        match exhibit {
            Ok(mut exhibit) => {
                beside::add_published(&mut exhibit, claims);
                moved.extend(
                    spec.from.iter().filter(|_| spec.kind == ExhibitKind::Copy).map(|name| file_stem(name)),
                );
                exhibits.push(exhibit);
            }
            // What a study or a fit shows depends on its data, so this is known only now.
            Err(error) => page.cautions.push(format!("`{}` is left out: {}.", spec.name, error.brief())),
        }
    }
    for section in &mut page.sections {
        section.exhibits.retain(|exhibit| !moved.contains(&file_stem(&exhibit.heading().name)));
    }
    page.sections.insert(0, Section { title: "Exhibits".to_owned(), text: Vec::new(), exhibits });
    page.sections.retain(|section| !(section.text.is_empty() && section.exhibits.is_empty()));
    Ok(())
}

/// The exhibit of `sections` whose files have this name.
fn find<'a>(sections: &'a [Section], name: &str) -> Result<&'a Exhibit> {
    let all = || sections.iter().flat_map(|section| &section.exhibits);
    let stem = |exhibit: &Exhibit| file_stem(&exhibit.heading().name);
    all()
        .find(|exhibit| stem(exhibit) == file_stem(name))
        .ok_or_else(|| Error::unknown("exhibit", name, all().map(stem)))
}

fn heading(spec: &ExhibitSpec) -> Heading {
    Heading::new(
        &spec.name,
        spec.title.as_ref().unwrap_or(&spec.name),
        spec.caption.clone().unwrap_or_default(),
    )
}

/// Other exhibits under the heading of `spec`. Several figures pool their panels.
fn copy(spec: &ExhibitSpec, sections: &[Section]) -> Result<Exhibit> {
    let source = |name: &String| {
        find(sections, name).map_err(|_| Error::new(format!("these results have no `{name}`")))
    };
    let sources = Error::collect(spec.from.iter().map(source))?;
    let mut exhibit = (*sources.first().ok_or_else(|| Error::new("`from` is missing"))?).clone();
    if sources.len() > 1 {
        let panels = |(source, name): (&&Exhibit, &String)| {
            let Exhibit::Figure(figure) = source else {
                return Err(Error::new("only figures can be put together"));
            };
            let title = spec.labels.get(name).unwrap_or(&figure.heading.title);
            Ok(figure
                .panels
                .iter()
                .map(|panel| Panel { title: title.clone(), ..panel.clone() })
                .collect::<Vec<_>>())
        };
        let pooled = Error::collect(sources.iter().zip(spec.from.iter()).map(panels))?.concat();
        if let Exhibit::Figure(figure) = &mut exhibit {
            figure.panels = pooled;
        }
    }
    let (own, first) = (heading(spec), sources[0].heading());
    *exhibit.heading_mut() = Heading {
        caption: format!("{} {}", first.caption, own.caption).trim().to_owned(),
        badge: sources.iter().find_map(|source| source.heading().badge.clone()),
        ..own
    };
    Ok(exhibit)
}

/// The claims that `spec` names, with the published value beside ours.
fn verdicts(spec: &ExhibitSpec, all: &[ClaimLine]) -> Table {
    let lines: Vec<&ClaimLine> =
        spec.from.iter().flat_map(|id| all.iter().filter(move |line| line.id == *id)).collect();
    let row = |line: &&ClaimLine| -> Vec<Cell> {
        let name = spec.labels.get(&line.id).unwrap_or(&line.says);
        let name = if line.reading.is_empty() { name.clone() } else { format!("{name} ({})", line.reading) };
        [&name, &line.published, &line.measured, line.verdict.name()].map(Cell::from).into()
    };
    let badge = lines.iter().any(|line| line.stand_in).then(|| "stand-in data".to_owned());
    Table::new(
        Heading { badge, ..heading(spec) },
        ["claim", "published", "ours", "verdict"],
        lines.iter().map(row),
    )
}

/// A row for each parameter of the algorithms, with the defaults filled in.
fn settings(results: &Results, spec: &ExhibitSpec, heading: Heading) -> Table {
    let all =
        results.experiment.algorithms.iter().map(|entry| (entry.name.as_ref().unwrap_or(&entry.uses), entry));
    let entries: Vec<_> =
        all.filter(|(name, _)| spec.algorithm.is_empty() || spec.algorithm.contains(name)).collect();
    let given = entries.iter().flat_map(|(_, entry)| &entry.with).filter(|(_, value)| !value.is_null());
    let varied = entries.iter().flat_map(|(_, entry)| entry.grid.iter().flat_map(|axes| axes.keys()));
    let keys: IndexSet<&String> = varied.chain(given.map(|(key, _)| key)).collect();
    let row = |key: &String| -> Vec<Cell> {
        let cells = entries.iter().map(|(_, entry)| {
            let values =
                entry.grid.iter().filter_map(|axes| axes.get(key)).flatten().chain(entry.with.get(key));
            let text = |value: &Value| {
                let plain = value.as_str().map(str::to_owned).or(value.as_f64().map(csv_number));
                plain.unwrap_or_else(|| value.to_string())
            };
            let texts: IndexSet<String> = values.filter(|value| !value.is_null()).map(text).collect();
            Vec::from_iter(texts).join(", ").into()
        });
        [spec.label(key).into()].into_iter().chain(cells).collect()
    };
    let columns =
        ["parameter".to_owned()].into_iter().chain(entries.iter().map(|(name, _)| spec.label(name)));
    Table::new(heading, columns, keys.into_iter().map(row))
}
