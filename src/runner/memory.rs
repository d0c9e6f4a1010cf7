//! The memory that runs need, and the memory that there is.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::experiment::Plan;
use crate::structure::MOST_K_AT_FIRST;

/// What a plan's runs need and may have, in bytes.
pub struct Memory {
    /// An estimate for one run of each case.
    pub needs: Vec<usize>,
    /// The most for one run: the machine's memory, or less under a cgroup or `ulimit -v`.
    pub limit: usize,
    /// How much of that is free. Runs go on together only while they fit in it.
    pub free: usize,
}

impl Memory {
    /// Estimates `plan`'s needs, and looks at this process's limits.
    pub fn new(plan: &Plan) -> Self {
        let (limit, free) = limit_and_free().unwrap_or((u64::MAX, u64::MAX));
        let bytes = |amount: u64| usize::try_from(amount).unwrap_or(usize::MAX);
        let needs = (0..plan.outline.cases.len()).map(|case| need(plan, case)).collect();
        Self { needs, limit: bytes(limit), free: bytes(free.min(limit)) }
    }

    /// Why the runs of a case cannot start, if they cannot.
    pub fn refusal(&self, case: usize) -> Option<String> {
        let reason = || {
            let (need, limit) = (show_bytes(self.needs[case]), show_bytes(self.limit));
            format!("it needs about {need} of memory, and the limit here is {limit}")
        };
        (self.needs[case] > self.limit).then(reason)
    }

    /// The most that `jobs` runs at once can need, given each run's case.
    pub fn peak(&self, cases: impl Iterator<Item = usize>, jobs: usize) -> usize {
        let mut needs: Vec<usize> =
            cases.map(|case| self.needs[case]).filter(|&need| need <= self.limit).collect();
        needs.sort_unstable_by(|a, b| b.cmp(a));
        let together = needs.iter().take(jobs).fold(0, |sum: usize, &need| sum.saturating_add(need));
        together.min(self.free).max(needs.first().copied().unwrap_or(0))
    }
}

/// The bytes for one run: the prepared rows, and the larger of the reduction and the fit, which never
/// overlap.
fn need(plan: &Plan, case: usize) -> usize {
    let (own, info) = (&plan.outline.cases[case], plan.outline.dataset(case));
    let (dataset, rows, columns) = (&plan.datasets[own.dataset], info.train_rows(), info.columns.len());
    let k = own.k.iter().map(|k| k.given().or(dataset.k_max).unwrap_or(MOST_K_AT_FIRST)).max().unwrap_or(0);
    let prepared = info.rows.saturating_mul(columns + 2).saturating_mul(size_of::<f64>());
    let reducing = dataset.reduce.as_ref().map_or(0, |reduce| reduce.memory(rows, columns));
    let fitted_columns = dataset.reduce.as_ref().map_or(columns, |reduce| reduce.components);
    prepared.saturating_add(reducing.max(plan.algorithms[own.algorithm].memory(rows, fitted_columns, k)))
}

/// The most memory that this process may have, and how much is free now, in bytes.
fn limit_and_free() -> Option<(u64, u64)> {
    let (mut system, own) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory();
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, wanted);
    let process = system.process(own)?;
    let (group, held) = process.cgroup_limits().map_or((u64::MAX, 0), |it| (it.total_memory, it.rss));
    let addresses = address_limit().saturating_sub(process.virtual_memory());
    let limit = system.total_memory().min(group).min(addresses);
    Some((limit, system.available_memory().min(group.saturating_sub(held))))
}

#[cfg(unix)]
fn address_limit() -> u64 {
    rlimit::Resource::AS.get_soft().unwrap_or(u64::MAX)
}

#[cfg(not(unix))]
fn address_limit() -> u64 {
    u64::MAX
}

/// An amount of memory, such as `1.49 GiB`.
pub fn show_bytes(bytes: usize) -> String {
    indicatif::HumanBytes(bytes as u64).to_string()
}

#[cfg(test)]
mod tests {
    use super::Memory;

    #[test]
    fn the_peak_is_of_the_largest_runs_that_fit_together() {
        let memory = Memory { needs: vec![10, 30, 70, 200], limit: 100, free: 50 };
        assert_eq!(memory.peak([0, 0, 1].into_iter(), 2), 40);
        assert_eq!(memory.peak([1, 1, 1].into_iter(), 3), 50);
        assert_eq!(memory.peak([0, 2, 3].into_iter(), 2), 70);
        assert!(memory.refusal(2).is_none() && memory.refusal(3).is_some());
    }
}
