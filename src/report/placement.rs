//! Puts the tables and figures that an experiment asks for at the top of its page.

use indexmap::IndexSet;

use super::claims::STAND_IN;
use super::{Page, beside};
use crate::exhibit::{Cell, ClaimLine, Exhibit, Heading, Panel, Section, Table, file_stem};
use crate::experiment::Experiment;
use crate::experiment::spec::{ExhibitKind, ExhibitSpec};
use crate::{Error, Result};

/// Opens `page` with the declared exhibits. Those that are made from the runs are `given`, in order.
/// One that is copied leaves its old place.
pub fn open_with(page: &mut Page, experiment: &Experiment, given: Vec<Option<Exhibit>>) {
    let (claims, mut exhibits, mut moved) = (&experiment.claims, Vec::new(), IndexSet::new());
    for exhibit in page.sections.iter_mut().flat_map(|section| &mut section.exhibits) {
        beside::add_published(exhibit, claims);
    }
    for (spec, given) in experiment.declared().zip(given) {
        let exhibit = match given {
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
    page.sections.insert(0, Section::new("Exhibits", Vec::new(), exhibits));
    page.sections.retain(|section| !(section.text.is_empty() && section.exhibits.is_empty()));
}

/// Other exhibits under the heading of `spec`. Several figures pool their panels.
fn copy(spec: &ExhibitSpec, sections: &[Section]) -> Result<Exhibit> {
    let source = |name: &String| {
        let mut all = sections.iter().flat_map(|section| &section.exhibits);
        all.find(|exhibit| file_stem(&exhibit.heading().name) == file_stem(name))
            .ok_or_else(|| Error::new(format!("these results have no `{name}`")))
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
    let (own, first) = (spec.heading(), sources[0].heading());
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
    let badge = lines.iter().any(|line| line.stand_in).then(|| STAND_IN.to_owned());
    Table::new(
        Heading { badge, ..spec.heading() },
        ["claim", "published", "ours", "verdict"],
        lines.iter().map(row),
    )
}
