//! What `explain` found, for a terminal.

use super::terminal;
use crate::analysis::{Explanation, Protocol};
use crate::exhibit::{Heading, Table};
use crate::input::counted;

/// The most protocols that are printed, and the most values that are named.
const MOST_SHOWN: usize = 5;

/// The best few protocols, the lines that give the best, and the values that nothing fits.
pub fn explanation(found: &Explanation) -> String {
    let (values, tried) = (counted(found.values, "value"), counted(found.tried, "protocol"));
    let fits = |protocol: &Protocol| protocol.fitting.len();
    let name = |protocol: &Protocol| protocol.name(|change| change.words.clone());
    let Some(best) = found.protocols.first().filter(|best| fits(best) > 0) else {
        return terminal::paragraph(&format!(
            "Nothing fits: of {tried}, none gives any of the {values}. {}",
            never(found)
        ));
    };
    let finding = match best.changes.is_empty() {
        true => format!(
            "Of {tried}, none does better than the experiment as written: {} of {values} fit.",
            fits(best)
        ),
        false => format!(
            "Of {tried}, the best is {}: {} of {values} fit, against {} as written.",
            name(best),
            fits(best),
            found.as_written
        ),
    };
    let mut blocks = vec![terminal::paragraph(&finding)];
    if !best.changes.is_empty() {
        let lines = best
            .changes
            .iter()
            .map(|change| terminal::paragraph(&format!("{}, write `{}`", change.place, change.line)));
        let lines: Vec<String> = lines.map(|line| format!("  {line}")).collect();
        blocks.push(format!("To run it:\n{}", lines.join("\n")));
    }
    // A protocol that only adds idle changes to a better one says nothing new.
    let mut distinct: Vec<&Protocol> = Vec::new();
    for protocol in found.protocols.iter().filter(|protocol| fits(protocol) > 0) {
        let adds_to =
            |better: &&Protocol| better.changes.iter().all(|change| protocol.changes.contains(change));
        if distinct.len() < MOST_SHOWN && !distinct.iter().any(adds_to) {
            distinct.push(protocol);
        }
    }
    if distinct.len() > 1 {
        let rows = distinct.iter().map(|protocol| vec![name(protocol).into(), fits(protocol).into()]);
        blocks.push(terminal::table(&Table::new(Heading::default(), ["protocol", "values that fit"], rows)));
    }
    blocks.extend((!found.never.is_empty()).then(|| terminal::paragraph(&never(found))));
    blocks.join("\n\n")
}

fn never(found: &Explanation) -> String {
    let named = found.never.iter().take(MOST_SHOWN).map(|(id, value)| format!("{value} ({id})"));
    let more =
        found.never.len().checked_sub(MOST_SHOWN).filter(|&more| more > 0).map(|more| format!("{more} more"));
    format!("No protocol fits {}.", named.chain(more).collect::<Vec<_>>().join(", "))
}
