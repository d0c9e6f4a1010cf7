//! The table of readers.

use super::logs::{Loader, READER};
use super::{Library, mentions};
use crate::Result;
use crate::catalog::FilePath;
use crate::input;
use crate::studies::{Field, note_on};

const LEVEL: Field = Field::new(
    "level",
    &["level", "reader_type", "patron_type", "degree", "读者类型", "培养层次", "学历", "type", "类型"],
);
const MAJOR: Field = Field::new(
    "major",
    &["major", "department", "faculty", "school", "专业", "专业名称", "院系", "学院", "单位"],
);

pub const FIELDS: [Field; 2] = [LEVEL, MAJOR];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Reader {
    pub id: String,
    pub level: Option<Level>,
    /// Empty if unknown.
    pub major: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Undergraduate,
    Postgraduate,
}

impl Level {
    fn of(text: &str) -> Option<Self> {
        if mentions(text, &["本科", "undergrad", "bachelor"]) {
            return Some(Self::Undergraduate);
        }
        let words = ["研究生", "硕士", "博士", "postgrad", "graduate", "master", "phd", "doctor"];
        mentions(text, &words).then_some(Self::Postgraduate)
    }

    pub fn name(self) -> &'static str {
        ["undergraduate", "postgraduate"][self as usize]
    }

    pub fn table(self) -> &'static str {
        ["undergraduates", "postgraduates"][self as usize]
    }
}

/// Enrols the readers in a new `loader`, and gives them in the order of its `ids`, which has their identifiers.
/// A reader's last row counts.
pub fn read(study: &Library, loader: &mut Loader) -> Result<Vec<Reader>> {
    let (mut readers, mapping) = (Vec::new(), study.columns_of("readers"));
    for FilePath(path) in study.readers.iter() {
        let table = input::read(path, &study.format())?;
        loader.notes.extend(table.notes().iter().map(|note| note_on(&table, note)));
        let ids = table.text(READER.require(&table, &mapping)?);
        let optional =
            |field: Field| field.find(&table, &mapping).map(|found| found.map(|column| table.text(column)));
        let (levels, majors) = (optional(LEVEL)?, optional(MAJOR)?);
        for (row, id) in ids.iter().enumerate() {
            let Some(position) = loader.ids.add(id).map(|number| number as usize) else { continue };
            readers.resize_with(readers.len().max(position + 1), Reader::default);
            readers[position] = Reader {
                id: String::new(),
                level: levels.as_ref().and_then(|levels| Level::of(levels.get(row))),
                major: majors.as_ref().map_or("", |majors| majors.get(row)).to_owned(),
            };
        }
        loader.enrolled = Some(readers.len());
    }
    Ok(readers)
}
