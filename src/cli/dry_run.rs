//! `recluster run --dry-run`

use std::path::Path;

use super::output::say;
use super::{Exit, running};
use crate::Result;
use crate::exhibit::{Cell, Heading, Table};
use crate::experiment::MOST_REPEATS;
use crate::input::counted;
use crate::pipeline::Rounds;
use crate::report::terminal;
use crate::runner::{Memory, Shard, Workers, show_bytes};

/// Prints what a run into the folder at `path` would do.
pub fn show(rounds: Rounds, path: &Path, shard: Option<Shard>, workers: Workers) -> Result<Exit> {
    let Rounds { plan, ledger, .. } = &rounds;
    running::tell_notes(plan);
    let (outline, memory, tasks) = (ledger.outline(), Memory::new(plan), ledger.missing(shard));
    let per_case = |cases: &mut dyn Iterator<Item = usize>| {
        let mut counts = vec![0_usize; outline.cases.len()];
        cases.for_each(|case| counts[case] += 1);
        counts
    };
    let to_do = || tasks.iter().map(|task| task.case).filter(|&case| memory.needs[case] <= memory.limit);
    let (stored, missing) = (per_case(&mut ledger.runs().map(|run| run.case)), per_case(&mut to_do()));
    let row = |case: usize| -> Vec<Cell> {
        let counts = [outline.cases[case].repeats, stored[case], missing[case]].map(Cell::from);
        [outline.case_name(case).into()]
            .into_iter()
            .chain(counts)
            .chain([show_bytes(memory.needs[case]).into()])
            .collect()
    };
    let columns = ["case", "runs", "stored", "to do", "memory a run"];
    let mut table = Table::new(Heading::new("runs", "Runs", ""), columns, (0..outline.cases.len()).map(row));
    let skipped =
        |case| Some(format!("{} would be skipped: {}.", outline.case_name(case), memory.refusal(case)?));
    table.notes.extend((0..outline.cases.len()).filter_map(skipped));
    if !tasks.is_empty() && (0..outline.cases.len()).any(|case| outline.is_auto(case)) {
        table
            .notes
            .push(format!("With `repeats: auto`, a verdict may ask for more: up to {MOST_REPEATS} a case."));
    }

    let jobs = workers.machine(tasks.len()).jobs;
    let totals = format!(
        "{} in all: {} stored in {}, {} to do. Peak memory, {jobs} at a time: about {}, of {}.",
        counted(outline.runs(), "run"),
        ledger.runs().count(),
        path.display(),
        to_do().count(),
        show_bytes(memory.peak(to_do(), jobs)),
        show_bytes(memory.limit),
    );
    say(format_args!("{}\n\n{}", terminal::table(&table), terminal::paragraph(&totals))).map(|()| Exit::Done)
}
