//! What `explain` found, for a terminal.

use super::terminal;
use crate::analysis::{Explanation, Protocol, some_of};
use crate::exhibit::{Heading, Table};
use crate::input::counted;

/// The most protocols that are printed, and the most values that are named.
const MOST_SHOWN: usize = 5;

/// The best few protocols, the lines that give the best, and the values that nothing fits.
pub fn explanation(found: &Explanation) -> String {
    let (values, tried) = (counted(found.values, "value"), counted(found.tried, "protocol"));
    let fits = |protocol: &Protocol| protocol.fitting.len();
    let name = |protocol: &Protocol| protocol.name(|change| change.words.clone());
    let never = list("No protocol fits", &found.never);
    let Some(best) = found.protocols.first().filter(|best| fits(best) > 0) else {
        let any = if found.values == 1 { "the value".to_owned() } else { format!("any of the {values}") };
        let never = never.unwrap_or_default();
        return terminal::paragraph(&format!("Nothing fits: of {tried}, none gives {any}. {never}"));
    };
    let gain = fits(best).saturating_sub(found.as_written);
    let fitting = format!("{} of {values} {}", fits(best), if fits(best) == 1 { "fits" } else { "fit" });
    let mut finding = match gain {
        0 => format!("Of {tried}, none does better than the experiment as written: {fitting}."),
        _ => format!(
            "Of {tried}, the best is {}: {fitting}, against {} as written.",
            name(best),
            found.as_written
        ),
    };
    if (1..=best.changes.len()).contains(&gain) {
        finding += " It gains no more values than it makes changes, so it may fit by chance.";
    }
    let mut blocks = vec![terminal::paragraph(&finding)];
    if !best.changes.is_empty() {
        let lines = best.changes.iter().map(|change| format!("{}, write `{}`", change.place, change.line));
        let lines: Vec<String> = lines.map(|line| format!("  {}", terminal::paragraph(&line))).collect();
        blocks.push(format!("To run it:\n{}", lines.join("\n")));
    }
    // Skip a protocol that only adds changes to a better one, since they gain nothing.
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
    let misses = [never, list("The best misses what others fit:", &found.missed)];
    blocks.extend(misses.iter().flatten().map(|sentence| terminal::paragraph(sentence)));
    blocks.join("\n\n")
}

/// A sentence that names the first few of some claims, if there are any.
fn list(opening: &str, claims: &[(String, String)]) -> Option<String> {
    let named = Vec::from_iter(claims.iter().map(|(id, value)| format!("{value} ({id})")));
    (!claims.is_empty()).then(|| format!("{opening} {}.", some_of(&named, MOST_SHOWN)))
}
