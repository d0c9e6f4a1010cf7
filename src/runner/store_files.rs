//! The files in `store/`: what they are called, and how they are locked and written.

use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::Path;

use super::Shard;
use crate::{Error, Result, checksum};

/// The store's folder within the results.
pub(super) const STORE: &str = "store";
/// Held by whoever uses the results folder.
pub(super) const LOCK: &str = "lock";
/// The temporary file of an atomic write. It has one fixed name, so what a kill leaves is replaced by the
/// next.
const DRAFT: &str = "draft";
/// The same for a folder.
pub(super) const DRAFT_FOLDER: &str = "draft-folder";
/// The number of the Slurm job that is under way.
pub(super) const SLURM_JOB: &str = "slurm-job";
/// The experiment as Slurm's tasks read it.
pub(super) const SLURM_EXPERIMENT: &str = "slurm.yaml";

const LOG_ENDING: &str = ".runs";

pub(super) type Locking = fn(&File) -> Result<(), TryLockError>;

/// The name of the log in which a `build` stores the runs of a `shard`, or of the whole experiment.
pub(super) fn log_name(build: &str, shard: Option<Shard>) -> String {
    let share = shard.map(|Shard { number, of }| format!("-{number}-of-{of}")).unwrap_or_default();
    format!("{build}{share}{LOG_ENDING}")
}

pub(super) fn names_in(folder: &Path) -> impl Iterator<Item = String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.file_name().to_string_lossy().into_owned())
}

pub(super) fn is_log(name: &str) -> bool {
    let Some((build, share)) =
        name.strip_suffix(LOG_ENDING).and_then(|it| it.split_at_checked(checksum::DIGITS))
    else {
        return false;
    };
    let is_shard = |share: &str| share.replace("-of-", "/").parse::<Shard>().is_ok();
    build.bytes().all(|digit| digit.is_ascii_hexdigit())
        && (share.is_empty() || share.strip_prefix('-').is_some_and(is_shard))
}

/// Whether `path` is a folder with nothing in it but a store's files.
pub(super) fn is_store(path: &Path) -> bool {
    let is_task_output = |name: &str| name.starts_with("slurm-") && name.ends_with(".log");
    let is_ours = |name: String| {
        [LOCK, DRAFT, DRAFT_FOLDER, SLURM_JOB, SLURM_EXPERIMENT].contains(&&*name)
            || is_log(&name)
            || is_task_output(&name)
    };
    path.is_dir() && names_in(path).all(is_ours)
}

/// Writes the file at `path` in the results `folder`, whole or not at all.
pub(super) fn put_atomic(folder: &Path, path: &Path, bytes: &[u8]) -> Result<()> {
    let draft = folder.join(STORE).join(DRAFT);
    let write = || {
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        let mut options = File::options();
        options.write(true).create_new(true);
        // A model may hold people's rows.
        #[cfg(unix)]
        if path.ends_with(crate::SavedModel::FILE) {
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        let created = options.open(&draft);
        created.or_else(|_| fs::remove_file(&draft).and_then(|()| options.open(&draft)))?.write_all(bytes)?;
        fs::rename(&draft, path)
    };
    write().map_err(|cause| {
        _ = fs::remove_file(&draft);
        Error::io("write", path, cause)
    })
}

/// Opens a file of the store to add to, and locks it. The lock ends with the process, however that ends.
pub(super) fn lock_file(path: &Path, how: Locking) -> Result<File> {
    if path.is_symlink() {
        return Err(Error::new(format!("{} is a link that recluster did not make", path.display())));
    }
    let file = File::options().read(true).append(true).create(true).open(path);
    let file = file.map_err(|cause| Error::io("write", path, cause))?;
    match how(&file) {
        Err(TryLockError::WouldBlock) => {
            let folder = path.ancestors().nth(2).unwrap_or(path);
            let error = Error::new(format!("another recluster is at work in {}", folder.display()));
            Err(error.help("wait for it, or give `--out` another folder"))
        }
        // Some cluster file systems are mounted without locks. Shards have a log each, and need none.
        Err(TryLockError::Error(cause)) if cause.kind() != ErrorKind::Unsupported => {
            Err(Error::io("lock", path, cause))
        }
        _ => Ok(file),
    }
}
