//! The verdicts for a terminal: the counts, then the claims that matter most, on one screen.

use comfy_table::{Cell, Color, ColumnConstraint, TableStyle, Width};
use indexmap::{IndexMap, IndexSet};

use super::Page;
use super::claims::{self, Claim, Overall};
use super::terminal::{GUTTER, Room, Screen, bold, finish};
use super::text::{join_present, printable};
use crate::exhibit::{ClaimLine, Verdict};
use crate::input::counted;

/// The most claims that get a row, for one experiment alone and for each of several.
const MOST_ROWS: [usize; 2] = [10, 5];
/// The most notes on what would settle a claim.
const MOST_NOTES: usize = 4;

impl Screen {
    /// Empty if the page has no claims.
    pub fn verdicts(self, page: &Page, room: Room) -> String {
        let is_one_of_several = room == Room::Shared;
        let claims = Claim::all(&page.claims);
        if claims.is_empty() {
            return String::new();
        }
        let caveats: IndexSet<String> =
            page.claims.iter().map(|line| line.caveat.clone()).filter(|it| !it.is_empty()).collect();
        let counts =
            [claims::summary(&claims)].into_iter().chain(caveats).chain(page.outlook.iter().cloned());
        let mut lines = vec![self.wrapped(&counts.collect::<Vec<_>>().join(" "))];

        let most = MOST_ROWS[usize::from(is_one_of_several)];
        let mut shown = claims.clone();
        if shown.len() > most {
            // To fit the screen, claims that hold or are untestable get no row. Beside other experiments, a claim
            // on stand-in data gets one only if it is contradicted.
            let is_only_counted = |claim: &Claim| {
                is_one_of_several
                    && claim.stand_in()
                    && claim.overall() != Overall::Agreed(Verdict::Contradicted)
            };
            shown.retain(|claim| claim.overall().severity() > 0 && !is_only_counted(claim));
            shown.sort_by_key(|claim| std::cmp::Reverse(claim.overall().severity()));
        }
        let more = shown.drain(most.min(shown.len())..).count();
        lines.extend((!shown.is_empty()).then(|| self.rows(&shown, &claims)));
        lines.extend(
            (more > 0).then(|| format!("The report has {more} more that do not hold, or are not settled.")),
        );
        lines.extend(notes(&claims).iter().map(|note| self.wrapped(note)));
        let is_missed_value = |line: &ClaimLine| {
            line.verdict == Verdict::Contradicted
                && !line.stand_in
                && line.placing.is_some_and(|it| !it.is_threshold)
        };
        if !is_one_of_several && page.claims.iter().any(is_missed_value) {
            lines.push(self.wrapped(
                "`recluster explain` looks for a scaling, start or convention that gives the values.",
            ));
        }
        lines.join("\n")
    }

    fn rows(self, shown: &[Claim], all: &[Claim]) -> String {
        let mut table = self.frame();
        table.load_style(TableStyle::new()).set_header(["Verdict", "Claim", "Published", "Ours"].map(bold));
        for claim in shown {
            let (first, overall) = (claim.first(), claim.overall());
            let word = match overall {
                Overall::Mixed => "by reading",
                _ if claim.is_impossible() => "impossible",
                _ => overall.name(),
            };
            let verdict = colour(overall).into_iter().fold(Cell::new(word), Cell::fg);
            let is_labelled =
                claim.stand_in() && !claim.is_impossible() && overall != Overall::Agreed(Verdict::Untestable);
            let name =
                join_present(&[claim.name(all), if is_labelled { "(on stand-in data)" } else { "" }], " ");
            table.add_row(
                [verdict]
                    .into_iter()
                    .chain([&name, &first.published, &claim.ours()].map(|it| Cell::new(printable(it)))),
            );
        }
        let widths = table.column_max_content_widths();
        for (index, (column, widest)) in
            table.column_iter_mut().zip(widths).enumerate().filter(|it| it.0 != 1)
        {
            let most = if index == 0 { widest } else { (self.width / 4) as u16 };
            column.set_constraint(ColumnConstraint::Absolute(Width::Fixed(widest.min(most) + GUTTER as u16)));
        }
        finish(table)
    }
}

/// What would settle the claims that are open, each way once.
fn notes(claims: &[Claim]) -> Vec<String> {
    let mut ways: IndexMap<&String, Vec<&String>> = IndexMap::new();
    for line in claims.iter().flat_map(|claim| claim.readings).filter(|line| !line.way_out.is_empty()) {
        let ids = ways.entry(&line.way_out).or_default();
        ids.extend((ids.last() != Some(&&line.id)).then_some(&line.id));
    }
    // A claim that has no figure of ours names something that is not there, which is the user's to mend first.
    let has_figure =
        |id: &String| claims.iter().any(|claim| claim.first().id == *id && !claim.first().span.is_empty());
    ways.sort_by_cached_key(|_, ids| (has_figure(ids[0]), std::cmp::Reverse(ids.len())));
    let note = |(way_out, ids): (&&String, &Vec<&String>)| match ids.len() - 1 {
        0 => format!("{}: {way_out}", ids[0]),
        others => format!("{} and {}: {way_out}", ids[0], counted(others, "other")),
    };
    let more = ways.len().checked_sub(MOST_NOTES).filter(|&more| more > 0);
    let more = more.map(|more| format!("The report has {}.", counted(more, "more such note")));
    ways.iter().take(MOST_NOTES).map(note).chain(more).collect()
}

fn colour(overall: Overall) -> Option<Color> {
    match overall {
        Overall::Agreed(Verdict::Reproduced) => Some(Color::DarkGreen),
        Overall::Agreed(Verdict::Consistent) => Some(Color::DarkCyan),
        Overall::Agreed(Verdict::Inconclusive | Verdict::Close) => Some(Color::DarkYellow),
        Overall::Agreed(Verdict::Contradicted) => Some(Color::DarkRed),
        Overall::Agreed(Verdict::Untestable) => None,
        Overall::Mixed => Some(Color::DarkMagenta),
    }
}
