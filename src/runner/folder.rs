//! A results folder. No file that recluster did not write is ever changed or deleted, and nor is one that the
//! user has edited.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use super::store_files::{LOCK, Locking, STORE, is_store, lock_file, put_atomic};
use super::{Files, Manifest, earlier, runs_csv};
use crate::experiment::Plan;
use crate::{Error, Result, checksum};

/// A folder that is ours to write results in. No other process can have it meanwhile.
pub struct Folder {
    path: PathBuf,
    /// The manifest as it stands on disk.
    manifest: Manifest,
    _lock: File,
}

/// A shared lock on a results folder. Several shards can hold one at once, to add runs to its store.
pub struct Sharing {
    _lock: File,
}

impl Folder {
    /// Takes a folder that is new, empty or holds earlier results, before any work is done.
    pub fn claim(path: &Path, plan: &Plan) -> Result<Self> {
        let folder = Self::take(path)?;
        let inputs: Vec<PathBuf> = plan.files().iter().filter_map(|file| file.canonicalize().ok()).collect();
        let is_input =
            |name: &&String| path.join(name).canonicalize().is_ok_and(|file| inputs.contains(&file));
        if let Some(name) = folder.manifest.files.keys().find(is_input) {
            let error = Error::new(format!(
                "the new results would replace {}, which they read",
                path.join(name).display()
            ));
            return Err(error.help("give `--out` another folder"));
        }
        Ok(folder)
    }

    /// Takes a folder for files that are not an experiment's, and so must not replace one's.
    pub fn claim_without_runs(path: &Path) -> Result<Self> {
        let folder = Self::take(path)?;
        if folder.manifest.outline.cases.is_empty() {
            return Ok(folder);
        }
        let error = Error::new(format!("{} holds the results of an experiment", path.display()));
        Err(error.help("give `--out` another folder"))
    }

    /// Opens a folder of earlier results.
    pub fn open(path: &Path) -> Result<Self> {
        Manifest::read(path).and_then(|_| Self::take(path))
    }

    /// Takes a shared lock on a folder, as a shard does.
    pub fn share(path: &Path) -> Result<Sharing> {
        Ok(Sharing { _lock: Self::lock(path, File::try_lock_shared)? })
    }

    /// Refuses a folder that is not ours, and changes nothing.
    pub fn check(path: &Path) -> Result<()> {
        if path.join(Manifest::FILE).exists() {
            return Manifest::read(path).map(drop);
        }
        let mut entries = match fs::read_dir(path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(()),
            Err(cause) if cause.kind() == ErrorKind::NotADirectory => {
                return Err(Error::new(format!("{} is not a folder", path.display()))
                    .help("give `--out` a new or empty folder"));
            }
            entries => entries.map_err(|cause| Error::io("read", path, cause))?.flatten(),
        };
        // Shards leave a store and nothing else.
        if entries.all(|entry| entry.file_name() == STORE && is_store(&entry.path())) {
            return Ok(());
        }
        let error = Error::new(format!("{} holds files that recluster did not write", path.display()));
        Err(error.help("give `--out` a new or empty folder"))
    }

    fn lock(path: &Path, how: Locking) -> Result<File> {
        Self::check(path)?;
        let lock = path_within(path, &format!("{STORE}/{LOCK}"))?;
        fs::create_dir_all(path.join(STORE)).map_err(|cause| Error::io("write in", path, cause))?;
        lock_file(&lock, how)
    }

    fn take(path: &Path) -> Result<Self> {
        let _lock = Self::lock(path, File::try_lock)?;
        let manifest = match path.join(Manifest::FILE).exists() {
            true => Manifest::read(path)?,
            false => Manifest { finished: None, ..Manifest::blank() },
        };
        let folder = Self { path: path.to_owned(), manifest, _lock };
        // Writing now finds a read-only folder before the work, not after.
        folder.put(Manifest::FILE, &folder.manifest.to_json())?;
        Ok(folder)
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes `files` under `manifest`, and deletes those of our earlier files that `is_stale` picks
    /// and that are not written again. Whatever has to be put out of harm's way first is told to `note`.
    pub fn write(
        &mut self,
        manifest: &Manifest,
        files: &Files,
        is_stale: impl Fn(&str) -> bool,
        note: &dyn Fn(&str),
    ) -> Result<()> {
        let written: BTreeMap<String, String> =
            files.iter().map(|(name, bytes)| (name.clone(), checksum::of(bytes))).collect();
        written.keys().try_for_each(|name| self.check_way(name))?;
        let (outgoing, mut listed): (BTreeMap<_, _>, BTreeMap<_, _>) = (self.manifest.files.clone())
            .into_iter()
            .partition(|(name, _)| written.contains_key(name) || is_stale(name));
        listed.extend(written.clone());
        let mut next = Manifest { files: listed, ..manifest.clone() };

        if let Some(reason) = earlier::reason_to_keep(&self.manifest, &next) {
            let kept = earlier::keep(&self.path, &self.manifest)?;
            note(&format!("{reason}, so the earlier results are kept in {}", kept.display()));
        }
        for name in outgoing.keys() {
            if let Some(aside) = self.rescue(name, written.get(name))? {
                note(&format!("the {name} that was edited is now {}", aside.display()));
            }
        }
        // The manifest lists the files before they are written. Otherwise a kill could leave files that a
        // later run takes for the user's, and refuses to replace.
        self.manifest.files.extend(written.clone());
        // The results count as unfinished meanwhile, or a kill could leave a new `runs.csv` under the old
        // outline.
        self.manifest.finished.take_if(|_| written.contains_key(runs_csv::RUNS_FILE));
        self.put(Manifest::FILE, &self.manifest.to_json())?;
        files.iter().try_for_each(|(name, bytes)| self.put(name, bytes))?;
        outgoing.keys().filter(|name| !written.contains_key(*name)).try_for_each(|name| self.remove(name))?;

        next.superseded = std::mem::take(&mut self.manifest.superseded);
        next.superseded.retain(|name, _| !outgoing.contains_key(name));
        self.manifest = next;
        self.put(Manifest::FILE, &self.manifest.to_json())
    }

    /// Writes `files` beside whatever results are here.
    pub fn add(&mut self, files: &Files, note: &dyn Fn(&str)) -> Result<()> {
        let manifest =
            if self.manifest.outline.cases.is_empty() { Manifest::blank() } else { self.manifest.clone() };
        self.write(&manifest, files, |_| false, note)
    }

    /// Refuses to write where a file of someone else's is.
    fn check_way(&self, name: &str) -> Result<()> {
        let path = path_within(&self.path, name)?;
        if self.manifest.files.contains_key(name) || path.symlink_metadata().is_err() {
            return Ok(());
        }
        let error = Error::new(format!("{} is in the way, and recluster did not write it", path.display()));
        Err(error.help("move it, or give `--out` another folder"))
    }

    /// Readies a file of ours to be deleted, or replaced by one with the checksum `next`.
    ///
    /// If the user has edited it, it is renamed. The new path is returned, which the manifest does not list and
    /// which is thus never touched again. If not, its checksum is noted as superseded, so that it is still known
    /// as ours should a kill leave it in place.
    fn rescue(&mut self, name: &str, next: Option<&String>) -> Result<Option<PathBuf>> {
        let path = path_within(&self.path, name)?;
        if path.symlink_metadata().is_err() {
            return Ok(None);
        }
        // What cannot be read, or is no longer a plain file, is not as we left it either.
        let found = path.is_file().then(|| checksum::of_file(&path).ok()).flatten();
        if let Some(found) = found.filter(|found| self.manifest.wrote(name, found) || next == Some(found)) {
            self.manifest.superseded.insert(name.to_owned(), found);
            return Ok(None);
        }
        let own_name = path.file_name().unwrap_or_default().display();
        let aside = first_free(|number| path.with_file_name(format!("edited-{number}-{own_name}")));
        fs::rename(&path, &aside).map(|()| Some(aside)).map_err(|cause| Error::io("move", &path, cause))
    }

    fn put(&self, name: &str, bytes: &[u8]) -> Result<()> {
        put_atomic(&self.path, &path_within(&self.path, name)?, bytes)
    }

    fn remove(&self, name: &str) -> Result<()> {
        let path = path_within(&self.path, name)?;
        match fs::remove_file(&path) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => {
                return Err(Error::io("delete", &path, cause));
            }
            _ => {}
        }
        // This succeeds only for folders that are now empty.
        let mut above = path.ancestors().skip(1).take_while(|folder| *folder != self.path);
        _ = above.try_for_each(fs::remove_dir);
        Ok(())
    }
}

/// The first of the paths that are `numbered` from 1 at which there is nothing.
pub(super) fn first_free(numbered: impl Fn(usize) -> PathBuf) -> PathBuf {
    (1..).map(numbered).find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}

/// The path of a file of ours in `folder`. Neither its name nor a link may lead out of there.
pub(super) fn path_within(folder: &Path, name: &str) -> Result<PathBuf> {
    let is_plain = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
    let is_link = |within: &Path| !within.as_os_str().is_empty() && folder.join(within).is_symlink();
    if !is_plain || Path::new(name).ancestors().skip(1).any(is_link) {
        return Err(Error::new(format!("`{name}` leads out of the results folder")).in_file(folder));
    }
    Ok(folder.join(name))
}
