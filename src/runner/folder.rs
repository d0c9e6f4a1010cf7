//! A results folder. No file that recluster did not write is ever changed or deleted.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use super::{Files, Manifest};
use crate::experiment::Plan;
use crate::{Error, Result};

/// A folder that is ours to write results in.
pub struct Folder {
    path: PathBuf,
    /// The manifest as it stands on disk.
    manifest: Manifest,
}

impl Folder {
    /// Takes a folder that is new, empty or holds earlier results, before any work is done.
    pub fn claim(path: &Path, plan: &Plan) -> Result<Self> {
        fs::create_dir_all(path).map_err(|cause| Error::io("create", path, cause))?;
        let is_empty = fs::read_dir(path).map_err(|cause| Error::io("read", path, cause))?.next().is_none();
        let folder = match is_empty {
            true => Self { path: path.to_owned(), manifest: Manifest::new(plan, 1, 1) },
            false if path.join(Manifest::FILE).exists() => Self::open(path)?,
            false => {
                let error =
                    Error::new(format!("{} holds files that recluster did not write", path.display()));
                return Err(error.help("give `--out` a new or empty folder"));
            }
        };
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
        // Writing now finds a read-only folder before the work, not after.
        folder.put(Manifest::FILE, &folder.manifest.to_json())?;
        Ok(folder)
    }

    /// Opens a folder of earlier results.
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self { path: path.to_owned(), manifest: Manifest::read(path)? })
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes `files` under `manifest`, and deletes those of our earlier files that `is_stale` picks
    /// and that are not written again.
    pub fn write(
        &mut self,
        manifest: &Manifest,
        files: &Files,
        is_stale: impl Fn(&str) -> bool,
    ) -> Result<()> {
        let written: BTreeSet<&String> = files.iter().map(|(name, _)| name).collect();
        for name in written.iter().filter(|name| !self.manifest.files.contains_key(**name)) {
            if self.locate(name)?.symlink_metadata().is_ok() {
                let error = Error::new(format!(
                    "{} is in the way, and recluster did not write it",
                    self.path.join(name).display()
                ));
                return Err(error.help("move it, or give `--out` another folder"));
            }
        }
        // The files are listed before they exist, so that none is orphaned by a kill.
        let mut listed: BTreeMap<String, String> = self.manifest.files.clone();
        listed.extend(files.iter().map(|(name, bytes)| (name.clone(), checksum(bytes))));
        self.manifest.files = listed.clone();
        self.put(Manifest::FILE, &self.manifest.to_json())?;
        files.iter().try_for_each(|(name, bytes)| self.put(name, bytes))?;
        for name in self.manifest.files.keys().filter(|name| is_stale(name) && !written.contains(name)) {
            self.remove(name)?;
            listed.remove(name);
        }
        self.manifest = Manifest { files: listed, ..manifest.clone() };
        self.put(Manifest::FILE, &self.manifest.to_json())
    }

    /// The path of a file of ours. Neither its name nor a link may lead out of the folder.
    fn locate(&self, name: &str) -> Result<PathBuf> {
        let is_plain = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        let is_link = |folder: &Path| !folder.as_os_str().is_empty() && self.path.join(folder).is_symlink();
        if !is_plain || Path::new(name).ancestors().skip(1).any(is_link) {
            return Err(Error::new(format!("`{name}` leads out of the results folder")).in_file(&self.path));
        }
        Ok(self.path.join(name))
    }

    /// Writes a file whole or not at all.
    fn put(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.locate(name)?;
        let folder = path.parent().unwrap_or(&self.path);
        let write = || {
            fs::create_dir_all(folder)?;
            // Made with `create_new`, it gets the usual permissions, not a temporary file's.
            let mut draft = tempfile::Builder::new().make_in(folder, |draft| fs::File::create_new(draft))?;
            std::io::Write::write_all(&mut draft, bytes)?;
            draft.persist(&path).map(drop).map_err(|failure| failure.error)
        };
        write().map_err(|cause| Error::io("write", &path, cause))
    }

    fn remove(&self, name: &str) -> Result<()> {
        let path = self.locate(name)?;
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

fn checksum(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..32].to_owned()
}
