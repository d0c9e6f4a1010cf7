//! `recluster list`

use super::Exit;
use super::output::say;
use crate::exhibit::{Cell, Heading, Table};
use crate::experiment::{Reference, Registry};
use crate::report::{markdown_reference, terminal};
use crate::{Error, Result};

/// Show the algorithms, metrics, datasets and studies, or one of them in full
#[derive(clap::Args)]
pub struct List {
    /// A name to show in full with its parameters, or one of: algorithms, metrics, datasets, studies
    name: Option<String>,
    /// Show each in full, as Markdown
    #[arg(long)]
    markdown: bool,
}

impl List {
    pub fn execute(self, registry: &Registry) -> Result<Exit> {
        let mut kinds = registry.references();
        let known: Vec<&str> = kinds
            .iter()
            .flat_map(|(&kind, all)| [kind].into_iter().chain(all.iter().map(|it| it.name)))
            .collect();
        let mut in_full = false;
        if let Some(name) = self.name.as_deref() {
            in_full = !kinds.contains_key(name);
            kinds.retain(|&kind, all| {
                all.retain(|reference| name == kind || name == reference.name);
                !all.is_empty()
            });
            if kinds.is_empty() {
                return Err(Error::unknown("name", name, known));
            }
        }
        let blocks: Vec<String> = match (self.markdown, in_full) {
            (true, _) => kinds.values().flatten().map(markdown_reference).collect(),
            (_, true) => kinds.values().flatten().flat_map(whole).collect(),
            _ => kinds.iter().map(|(kind, all)| overview(kind, all)).collect(),
        };
        say(blocks.join("\n\n")).map(|()| Exit::Done)
    }
}

fn overview(kind: &str, all: &[Reference]) -> String {
    let row = |reference: &Reference| {
        vec![Cell::from(reference.name), reference.paragraphs.first().cloned().into()]
    };
    terminal::table(&Table::new(Heading::new(kind, kind, ""), ["name", "what it is"], all.iter().map(row)))
}

fn whole(reference: &Reference) -> Vec<String> {
    let text = reference.paragraphs.iter().map(|paragraph| terminal::paragraph(paragraph));
    let row = |cells: &[String; 4]| cells.iter().map(|cell| cell.replace('`', "").into()).collect();
    let table = Table::new(
        Heading::new("", "Parameters", ""),
        Reference::COLUMNS,
        reference.parameters.iter().map(row),
    );
    [reference.name.to_owned()]
        .into_iter()
        .chain(text)
        .chain((!table.rows.is_empty()).then(|| terminal::table(&table)))
        .collect()
}
