//! A registry entry as a section of the manual.

use crate::experiment::Reference;

/// A heading, the description and a table of the parameters. The text is that of doc comments,
/// which is Markdown already.
pub fn markdown_reference(reference: &Reference) -> String {
    let line = |cells: &[&str]| {
        format!("| {} |", cells.iter().map(|cell| cell.replace('|', "\\|")).collect::<Vec<_>>().join(" | "))
    };
    let mut blocks = [&[format!("## `{}`", reference.name)], &reference.paragraphs[..]].concat();
    if !reference.parameters.is_empty() {
        let mut lines = vec![line(&Reference::COLUMNS), line(&["---"; 4])];
        lines.extend(reference.parameters.iter().map(|cells| line(&cells.each_ref().map(String::as_str))));
        blocks.push(lines.join("\n"));
    }
    blocks.join("\n\n")
}
