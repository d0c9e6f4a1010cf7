//! Results that are in a folder already: whether they are of the same data, and keeping those that new ones
//! must not wipe out.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::folder::{first_free, path_within};
use super::store_files::{DRAFT_FOLDER, STORE, names_in};
use super::{Folder, Manifest, Results, runs_csv};
use crate::experiment::{DatasetInfo, Plan};
use crate::{Error, Result, SavedModel, checksum};

/// The subfolder in which earlier results are kept, each under a number.
const EARLIER: &str = "earlier";
/// The files that say what a group's number means. People hand them on, and go on relying on them.
const GROUP_FILES: [&str; 2] = [LABELS, SavedModel::FILE];
const LABELS: &str = "labels.csv";

/// Of the folders `usual`, `usual-2`, `usual-3` and so on, the one with results of the same data as `plan`'s,
/// or else the first that is free.
pub fn folder_for_data(usual: &Path, plan: &Plan) -> Result<PathBuf> {
    let stem = format!("{}-", usual.file_name().unwrap_or_default().display());
    let numbered = |number: usize| match number {
        1 => usual.to_owned(),
        _ => usual.with_file_name(format!("{stem}{number}")),
    };
    // The user may have deleted some, so the search for the same data does not stop at a gap.
    let present: BTreeSet<usize> = names_in(usual.parent().unwrap_or(usual))
        .filter_map(|name| name.strip_prefix(&stem)?.parse().ok())
        .chain([1])
        .collect();
    let new = Manifest::new(plan, "")?;
    let has_same_data = |path: &PathBuf| {
        Manifest::read(path).is_ok_and(|old| {
            let [old, new] = data_of([&old, &new], |_| true);
            old == new
        })
    };
    let is_free = |path: &PathBuf| match Manifest::read(path) {
        Ok(old) => old.files.is_empty(),
        Err(_) => path.symlink_metadata().is_err() || Folder::check(path).is_ok(),
    };
    let same = present.into_iter().map(numbered).find(has_same_data);
    Ok(same.or_else(|| (1..).map(numbered).find(is_free)).unwrap_or_default())
}

/// The checksums by which to compare the data of two results. Those of the files stay the same under other
/// settings. Where one has none, those of the datasets that `counts` picks have to do.
fn data_of(both: [&Manifest; 2], counts: impl Fn(&DatasetInfo) -> bool) -> [BTreeSet<&String>; 2] {
    let have_sources = both.iter().all(|manifest| !manifest.sources.is_empty());
    both.map(|manifest| match have_sources {
        true => manifest.sources.iter().collect(),
        false => manifest.outline.datasets.iter().filter(|it| counts(it)).map(|it| &it.checksum).collect(),
    })
}

/// Why the `old` results must be kept when the `new` ones take their place, if they must.
pub(super) fn reason_to_keep(old: &Manifest, new: &Manifest) -> Option<&'static str> {
    // A write that was cut short had already kept whatever it was replacing, but not groups that it left as they were.
    let groups = files_named(old, &GROUP_FILES);
    let are_as_before =
        !groups.is_empty() && groups.iter().all(|(&name, &own)| old.superseded.get(name) == Some(own));
    if old.finished.is_none() && !are_as_before || old.files.is_empty() {
        return None;
    }
    // Generated rows are part of an experiment's settings, and can be made again.
    let [old_data, new_data] = data_of([old, new], |dataset| !dataset.synthetic);
    if !old_data.is_subset(&new_data) {
        return Some("the data is not the same as last time");
    }
    let differ = |names: &[&str]| old.has_runs() && files_named(old, names) != files_named(new, names);
    match differ(&[LABELS]) {
        true => Some("the groups are not the same as last time"),
        false => differ(&GROUP_FILES).then_some("the model is not the same as last time"),
    }
}

/// The files of a `manifest` that have one of these `names`, in any folder, and their checksums.
fn files_named<'a>(manifest: &'a Manifest, names: &[&str]) -> BTreeMap<&'a String, &'a String> {
    manifest
        .files
        .iter()
        .filter(|(path, _)| names.iter().any(|name| Path::new(path).ends_with(name)))
        .collect()
}

/// Whether the results at `copy` still have the data, settings, scores and groups of those that `manifest` lists.
fn is_copy_of(copy: &Path, manifest: &Manifest) -> bool {
    let names = [LABELS, SavedModel::FILE, runs_csv::RUNS_FILE, Results::EXPERIMENT_FILE];
    let files = files_named(manifest, &names);
    let is_alike = |kept: Manifest| {
        let [own, other] = data_of([manifest, &kept], |_| true);
        kept.finished.is_some()
            && own == other
            && kept.files.keys().eq(manifest.files.keys())
            && files_named(&kept, &names) == files
    };
    let is_intact =
        |(name, own): (&&String, &&String)| checksum::of_file(&copy.join(name)).is_ok_and(|it| it == **own);
    manifest.has_runs() && Manifest::read(copy).is_ok_and(is_alike) && files.iter().all(is_intact)
}

/// Copies the results in `folder`, which `manifest` lists, to a new results folder within it, unless one has
/// them already.
pub(super) fn keep(folder: &Path, manifest: &Manifest) -> Result<PathBuf> {
    let parent = folder.join(EARLIER);
    let numbers: BTreeSet<u32> = names_in(&parent).filter_map(|name| name.parse().ok()).collect();
    let mut copies = numbers.iter().map(|number| parent.join(number.to_string()));
    if let Some(copy) = copies.find(|copy| is_copy_of(copy, manifest)) {
        return Ok(copy);
    }
    // The numbers give the order in time, so one that the user has deleted is not filled in.
    let last = numbers.last().copied().unwrap_or(0);
    let kept = first_free(|number| parent.join((last as usize + number).to_string()));
    let names = manifest.files.keys().map(String::as_str).chain([Manifest::FILE]);
    let files = Error::collect(names.map(|name| Ok((name, path_within(folder, name)?))))?;

    // The copy gets its name only once it is whole.
    let draft = folder.join(STORE).join(DRAFT_FOLDER);
    let copy = || {
        _ = fs::remove_dir_all(&draft);
        for (name, path) in files.iter().filter(|(_, path)| path.is_file()) {
            let copy = draft.join(name);
            fs::create_dir_all(copy.parent().unwrap_or(&draft))?;
            fs::copy(path, copy)?;
        }
        fs::create_dir_all(&parent)?;
        fs::rename(&draft, &kept)
    };
    copy().map_err(|cause| {
        _ = fs::remove_dir_all(&draft);
        Error::io("keep the earlier results in", &kept, cause).help("give `--out` another folder")
    })?;
    Ok(kept)
}
