//! Zip archives: a workbook, NumPy's .npz, or files of which one is the table.

use std::fmt::Display;
use std::io::{self, Cursor, Read};

use zip::ZipArchive;

use super::foreign::not_read;
use super::guard::guarded;
use super::variables::{self, Variable};
use super::{npy, workbook};
use crate::input::{Format, Table, choice, excerpt, limits};
use crate::{Error, Result};

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// What an archive holds.
pub enum Content {
    Table(Box<Table>),
    /// The name and the bytes of the file to read.
    Member(String, Vec<u8>),
}

pub fn open(bytes: Vec<u8>, format: &Format, is_nested: bool) -> Result<Content> {
    let mut archive = ZipArchive::new(Cursor::new(&bytes[..])).map_err(damaged)?;
    let names = (0..archive.len())
        .map(|at| Ok(archive.by_index_raw(at).map_err(damaged)?.name().map_err(damaged)?.into_owned()));
    let names: Vec<String> = names.collect::<Result<_>>()?;
    let has = |name: &str| names.iter().any(|own| own.replace('\\', "/").eq_ignore_ascii_case(name));
    let table = if has("xl/workbook.bin") {
        Err(not_read("an .xlsb workbook", "save it as .xlsx or CSV"))
    } else if has("word/document.xml") || has("mimetype") && has("content.xml") {
        Err(not_read("a Word or OpenDocument file", "save its table as .xlsx or CSV"))
    } else if has("_rels/.rels") || has("xl/workbook.xml") {
        check_unpacked_size(&mut archive)?;
        let settings = names.iter().position(|name| name == "xl/workbook.xml");
        let settings = settings.map(|at| unpack(&mut archive, at)).transpose()?;
        guarded(|| workbook::read_xlsx(&bytes, &settings.unwrap_or_default(), format))
    } else if format.member.is_none() && !names.is_empty() && names.iter().all(|name| name.ends_with(".npy"))
    {
        read_npz(&mut archive, &names, format)
    } else if is_nested {
        Err(not_read("an archive inside an archive", "unpack the outer one"))
    } else {
        let at = choose_member(&names, format)?;
        return Ok(Content::Member(excerpt(&names[at]), unpack(&mut archive, at)?));
    };
    Ok(Content::Table(Box::new(table?)))
}

/// The member asked for, or else the only one that is not a folder, a description or a system's own file.
fn choose_member(names: &[String], format: &Format) -> Result<usize> {
    const DESCRIPTIONS: [&str; 8] = [".names", ".md", ".pdf", ".doc", ".docx", ".png", ".jpg", "index"];
    let base = |name: &String| name.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
    if let Some(asked) = &format.member {
        let mut namesakes = (0..names.len()).filter(|&at| base(&names[at]) == asked.to_lowercase());
        return match (namesakes.next(), namesakes.next()) {
            (Some(only), None) => Ok(only),
            _ => choice::asked_for("member", asked, names),
        };
    }
    let may_be_table = |&at: &usize| {
        let base = base(&names[at]);
        !(base.starts_with("readme")
            || ["", "license", "licence"].contains(&base.split('.').next().unwrap_or_default())
            || DESCRIPTIONS.iter().any(|end| base.ends_with(end)))
    };
    choice::only("member", &Vec::from_iter((0..names.len()).filter(may_be_table)), names)
}

fn read_npz(archive: &mut Archive, names: &[String], format: &Format) -> Result<Table> {
    if names.iter().any(|name| name == "format.npy") && names.iter().any(|name| name == "shape.npy") {
        let advice = "export it: `scipy.io.savemat(\"data.mat\", {\"X\": scipy.sparse.load_npz(path)})`";
        return Err(not_read("a sparse matrix in scipy's .npz", advice));
    }
    check_declared_size(archive)?;
    let mut unpacked = 0;
    let mut variable = |(at, name): (usize, &String)| -> Result<(String, Variable)> {
        let bytes = unpack(archive, at)?;
        unpacked += bytes.len() as u64;
        limits::check_unpacked(unpacked)?;
        Ok((name.strip_suffix(".npy").unwrap_or(name).to_owned(), npy::variable(bytes)))
    };
    variables::table(names.iter().enumerate().map(&mut variable).collect::<Result<_>>()?, format)
}

/// A member's bytes. It may lie about its size, but is given no more room than it states.
fn unpack(archive: &mut Archive, at: usize) -> Result<Vec<u8>> {
    let member = archive.by_index(at).map_err(damaged)?;
    let (size, mut bytes) = (member.size(), Vec::new());
    limits::check_unpacked(size)?;
    limits::reserve(&mut bytes, size as usize + 1)?;
    match member.take(size + 1).read_to_end(&mut bytes).map_err(damaged)? as u64 == size {
        true => Ok(bytes),
        false => Err(damaged("a member is not of the size that it states")),
    }
}

fn check_declared_size(archive: &Archive) -> Result<()> {
    limits::check_unpacked(archive.decompressed_size().unwrap_or(0).try_into().unwrap_or(u64::MAX))
}

/// The sizes that an archive declares refuse most bombs at once, but they may lie, so each part is measured.
fn check_unpacked_size(archive: &mut Archive) -> Result<()> {
    check_declared_size(archive)?;
    let mut total = 0;
    for part in 0..archive.len() {
        let mut part = archive.by_index(part).map_err(damaged)?.take(limits::UNPACKED + 1 - total);
        total += io::copy(&mut part, &mut io::sink()).map_err(damaged)?;
        limits::check_unpacked(total)?;
    }
    Ok(())
}

fn damaged(cause: impl Display) -> Error {
    Error::new(format!("cannot read this as an .xlsx, .npz or .zip file: {cause}"))
        .help("download or save it again, with no password; or unpack it, and name the file inside")
}
