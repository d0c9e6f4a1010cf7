//! Checks that each claim, exhibit and gate rule has keys that go together.

use indexmap::IndexSet;

use super::Experiment;
use super::place::At;
use super::spec::{ClaimSpec, ExhibitKind, ExhibitSpec};
use crate::metrics::AREAS;
use crate::stats::Published;
use crate::{Error, Result};

/// Each exhibit, with its list and its position there.
pub(super) fn exhibits(experiment: &Experiment) -> impl Iterator<Item = (&'static str, usize, &ExhibitSpec)> {
    let lists = [
        ("exhibits", &experiment.exhibits),
        ("tables", &experiment.tables),
        ("figures", &experiment.figures),
    ];
    lists
        .into_iter()
        .flat_map(|(list, specs)| specs.iter().enumerate().map(move |(index, spec)| (list, index, spec)))
}

pub(super) fn check(experiment: &Experiment, at: At) -> Result<()> {
    let mut faults = Vec::new();
    let (mut ids, mut stems) = (IndexSet::new(), IndexSet::new());
    for (index, claim) in experiment.claims.iter().enumerate() {
        let at = at.key("claims").item(index);
        faults.extend(claim_name(&mut ids, "claims", &claim_id(claim, index), at.key("id")).err());
        faults.extend(check_cell(claim, experiment, at).and_then(|()| check_claim(claim, at)).err());
    }
    for (list, index, spec) in exhibits(experiment) {
        let at = at.key(list).item(index);
        faults.extend(claim_name(&mut stems, "exhibits", &spec.name, at.key("name")).err());
        faults.extend(check_exhibit(spec, &ids, at).err());
        if !spec.kind.goes_under(list) {
            faults.push(at.key("kind").blame(Error::new(format!("this kind does not go under `{list}`"))));
        }
    }
    for (index, rule) in experiment.gate.iter().enumerate() {
        faults
            .extend(check_amount(rule.worse_by.as_deref(), at.key("gate").item(index).key("worse_by")).err());
    }
    Error::gather(faults)
}

pub(super) fn claim_id(claim: &ClaimSpec, index: usize) -> String {
    claim.id.clone().unwrap_or_else(|| format!("claim-{}", index + 1))
}

fn check_claim(claim: &ClaimSpec, at: At) -> Result<()> {
    if !(claim.down.is_empty() && claim.across.is_empty()) {
        return Err(at.blame(Error::new("`down` and `across` go only with `values`")));
    }
    if claim.untestable.is_some() {
        return Ok(());
    }
    let of_value = [
        ("runs", claim.runs.is_some()),
        ("stat", claim.stat.is_some()),
        ("tolerance", claim.tolerance.is_some()),
    ];
    let of_beats = [
        ("margin", claim.margin.is_some()),
        ("test", claim.test.is_some()),
        ("alpha", claim.alpha.is_some()),
    ];
    let (other, misplaced) = match (&claim.value, claim.beats.is_empty()) {
        (Some(value), true) => value
            .parse::<Published>()
            .map(|_| ("beats", of_beats))
            .map_err(|error| at.key("value").blame(error))?,
        (None, false) => ("value", of_value),
        _ => {
            return Err(
                at.blame(Error::new("a claim needs exactly one of `value`, `beats` and `untestable`"))
            );
        }
    };
    if let Some((key, _)) = misplaced.into_iter().find(|&(_, given)| given) {
        return Err(at.key(key).blame_key(Error::new(format!("`{key}` goes only with `{other}`"))));
    }
    if claim.metric.is_empty() && claim.cell.is_none() {
        return Err(at.blame(Error::new("`metric` is missing here")));
    }
    check_amount(claim.tolerance.as_deref(), at.key("tolerance"))?;
    check_amount(claim.margin.as_deref(), at.key("margin"))
}

fn check_amount(text: Option<&str>, at: At) -> Result<()> {
    match text.map(str::parse::<Published>).transpose().map_err(|error| at.blame(error))? {
        Some(amount) if amount.value < 0.0 => {
            Err(at.blame(Error::new(format!("`{}` cannot be negative", at.name))))
        }
        _ => Ok(()),
    }
}

fn check_exhibit(spec: &ExhibitSpec, claims: &IndexSet<String>, at: At) -> Result<()> {
    use ExhibitKind::{Claims, Copy, Curves, PrecisionRecall, Scatter};
    let keys = [
        ("x", spec.x.is_some(), spec.kind == Scatter, [Curves, Scatter], "`kind: curves` or `scatter`"),
        (
            "from",
            !spec.from.is_empty(),
            matches!(spec.kind, Copy | Claims),
            [Copy, Claims],
            "`kind: copy` or `claims`",
        ),
    ];
    for (key, is_given, is_needed, kinds, words) in keys {
        if is_given && !kinds.contains(&spec.kind) {
            return Err(at.key(key).blame_key(Error::new(format!("`{key}` goes only with {words}"))));
        } else if is_needed && !is_given {
            return Err(at.blame(Error::new(format!("`{key}` is missing here"))));
        }
    }
    let is_area = |name: &String| AREAS.iter().any(|area| area.name == name);
    if spec.kind == PrecisionRecall && (spec.metric.is_empty() || !spec.metric.iter().all(is_area)) {
        return Err(at
            .key("metric")
            .blame(Error::new("this kind needs `metric`: `pr-area`, `ar-area` or both")));
    }
    let unknown = spec.from.iter().enumerate().filter(|(_, id)| spec.kind == Claims && !claims.contains(*id));
    Error::gather(
        unknown.map(|(index, id)| at.key("from").item(index).blame(Error::unknown("claim", id, claims))),
    )
}

/// A `cell` stands in the place of the keys that pick runs, and is of a table that is not a copy.
fn check_cell(claim: &ClaimSpec, experiment: &Experiment, at: At) -> Result<()> {
    let Some(cell) = &claim.cell else { return Ok(()) };
    let picks_runs = [
        ("dataset", claim.dataset.is_some()),
        ("algorithm", claim.algorithm.is_some()),
        ("metric", !claim.metric.is_empty()),
        ("where", !claim.at.is_empty()),
        ("part", claim.part.is_some()),
        ("beats", !claim.beats.is_empty()),
    ];
    if let Some((key, _)) = picks_runs.into_iter().find(|&(_, given)| given) {
        return Err(at.key(key).blame_key(Error::new(format!("`{key}` does not go with `cell`"))));
    }
    match experiment.declared().find(|spec| spec.name == cell.table && spec.kind == ExhibitKind::Copy) {
        Some(copy) => {
            let error = Error::new(format!("`{}` is a copy", copy.name));
            Err(at.key("cell").key("table").blame(error.help(format!("name `{}`", copy.from.join("` or `")))))
        }
        None => Ok(()),
    }
}

/// Adds `name` to those `taken` by things of a `kind`, unless it is among them.
pub(super) fn claim_name(taken: &mut IndexSet<String>, kind: &str, name: &str, at: At) -> Result<()> {
    if taken.insert(name.to_owned()) {
        return Ok(());
    }
    Err(at.blame(Error::new(format!("two {kind} are called `{name}`")).help("give each a name of its own")))
}
