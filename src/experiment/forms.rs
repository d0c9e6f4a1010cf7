//! Checks that claims and exhibits are well formed: their names are unique, and the keys of each go together.

use indexmap::IndexSet;

use super::claim::amount;
use super::place::At;
use super::spec::{ClaimSpec, ExhibitKind, ExhibitSpec};
use super::{Claim, Experiment};
use crate::metrics::AREAS;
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

/// Returns the claims, checked.
pub(super) fn check(experiment: &Experiment, at: At) -> Result<Vec<Claim>> {
    let (claims, mut faults) = (Claim::all_at(experiment, at), Vec::new());
    let (mut ids, mut stems) = (IndexSet::new(), IndexSet::new());
    for (index, claim) in experiment.claims.iter().enumerate() {
        let at = at.key("claims").item(index);
        faults.extend(add_unique(&mut ids, "claims", &claim.id_at(index), at.key("id")).err());
        faults.extend(check_cell(claim, experiment, at).err());
    }
    // `mean ± sd` makes a second claim, whose id ends in `-sd` and must be unique too.
    for deviation in claims.iter().flatten().filter(|it| it.id != experiment.claims[it.entry].id_at(it.entry))
    {
        faults.extend(
            add_unique(&mut ids, "claims", &deviation.id, at.key("claims").item(deviation.entry)).err(),
        );
    }
    for (list, index, spec) in exhibits(experiment) {
        let at = at.key(list).item(index);
        faults.extend(add_unique(&mut stems, "exhibits", &spec.name, at.key("name")).err());
        faults.extend(check_exhibit(spec, &ids, at).err());
        if !spec.kind.goes_under(list) {
            faults.push(at.key("kind").blame(Error::new(format!("this kind does not go under `{list}`"))));
        }
    }
    for (index, rule) in experiment.gate.iter().enumerate() {
        faults.extend(amount(rule.worse_by.as_deref(), at.key("gate").item(index).key("worse_by")).err());
    }
    Ok(Error::both(claims, Error::gather(faults))?.0)
}

fn check_exhibit(spec: &ExhibitSpec, claims: &IndexSet<String>, at: At) -> Result<()> {
    use ExhibitKind::{Claims, Copy, Curves, PrecisionRecall, Scatter};
    // As (key, whether it is given, whether it is required, the kinds that allow it, those kinds in words).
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
        at.refuse_keys(
            &[(key, is_given && !kinds.contains(&spec.kind))],
            &format!("goes only with {words}"),
        )?;
        if is_needed && !is_given {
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

/// Refuses a `cell` of a `kind: copy` exhibit. Copies are made after the claims are judged.
fn check_cell(claim: &ClaimSpec, experiment: &Experiment, at: At) -> Result<()> {
    let Some(cell) = &claim.cell else { return Ok(()) };
    match experiment.declared().find(|spec| spec.name == cell.table && spec.kind == ExhibitKind::Copy) {
        Some(copy) => {
            let error = Error::new(format!("`{}` is a copy", copy.name));
            Err(at.key("cell").key("table").blame(error.help(format!("name `{}`", copy.from.join("` or `")))))
        }
        None => Ok(()),
    }
}

/// Adds `name` to those `taken` by things of a `kind`. It is an error if it is there already.
pub(super) fn add_unique(taken: &mut IndexSet<String>, kind: &str, name: &str, at: At) -> Result<()> {
    if taken.insert(name.to_owned()) {
        return Ok(());
    }
    Err(at.blame(Error::new(format!("two {kind} are called `{name}`")).help("give each a name of its own")))
}
