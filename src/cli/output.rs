//! Results go to standard output or to new files, and progress and warnings to standard error.

use std::fmt::Display;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::progress;
use crate::exhibit::Exhibit;
use crate::input::counted;
use crate::report::Page;
use crate::report::terminal::{self, Room};
use crate::runner::{Results, Status};
use crate::{Error, Result};

/// Prints a result. A reader that has closed the pipe has all that it wants.
pub fn say(text: impl Display) -> Result<()> {
    match progress::make_way(|| writeln!(std::io::stdout(), "{text}")) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot print: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Prints a warning or an error. If that fails, there is nowhere left to say so.
pub fn tell(text: impl Display) {
    let text: String =
        text.to_string().chars().map(|c| if c.is_control() && c != '\n' { ' ' } else { c }).collect();
    _ = progress::make_way(|| writeln!(std::io::stderr(), "{text}"));
}

/// Prints the scores, then the verdicts, where the eye ends, and where in the `folder` the report is.
pub fn summarise(results: &Results, page: &Page, folder: &Path, room: Room) -> Result<()> {
    let has_failures = results.runs.iter().any(|run| run.status != Status::Ok);
    let mut blocks = Vec::new();
    for section in page.brief.iter().filter(|_| room == Room::Whole || page.claims.is_empty()) {
        blocks.extend(section.text.iter().map(|text| terminal::paragraph(text)));
        blocks.extend(section.exhibits.iter().filter_map(|exhibit| match exhibit {
            Exhibit::Table(table) => Some(terminal::table(table)),
            Exhibit::Figure(_) => None,
        }));
    }
    blocks.iter().try_for_each(|block| say(format_args!("{block}\n")))?;
    if !page.claims.is_empty() {
        say(terminal::verdicts(page, room))?;
    }
    // Beside other experiments' verdicts there is room only for the cautions' number, unless runs failed.
    match page.cautions.len() {
        count if count > 0 && room == Room::Shared && !page.claims.is_empty() && !has_failures => {
            tell(format_args!("The report has {}.", counted(count, "caution")));
        }
        _ => page.cautions.iter().for_each(|it| tell(terminal::paragraph(&format!("caution: {it}")))),
    }
    say(format_args!("Report: {}", folder.join("report.html").display()))
}

/// Writes new files. If one is there already with other content, none is written.
pub fn create(files: &[(PathBuf, Vec<u8>)]) -> Result<()> {
    let (present, absent): (Vec<_>, Vec<_>) =
        files.iter().partition(|(path, _)| path.symlink_metadata().is_ok());
    if let Some((path, _)) = present
        .into_iter()
        .find(|(path, bytes)| !(path.is_file() && fs::read(path).is_ok_and(|own| own == *bytes)))
    {
        return Err(
            Error::new(format!("{} exists already", path.display())).help("move it, or write somewhere else")
        );
    }
    let write = |path: &PathBuf, bytes: &[u8]| {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let written = fs::File::create_new(path)?.write_all(bytes);
        // A file that is cut off would look whole.
        written.inspect_err(|_| _ = fs::remove_file(path))
    };
    absent
        .into_iter()
        .try_for_each(|(path, bytes)| write(path, bytes).map_err(|cause| Error::io("write", path, cause)))
}
