//! The keys that settle what a file leaves ambiguous.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Error, Result};

/// How a file is written. Whatever is left out is worked out from the file.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Format {
    /// The text encoding, such as `utf-8`, `gbk`, `windows-1252` or `utf-16le`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
    /// What stands between cells.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub separator: Option<Separator>,
    /// The decimal mark. The other mark may then group thousands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decimal: Option<Decimal>,
    /// Whether the table starts with column names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub header: Option<bool>,
    /// How many lines stand above the table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skip: Option<usize>,
    /// How many rows stand between the column names and the values, such as one of units.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skip_after_header: Option<usize>,
    /// Further numbers or words that stand for a missing value, such as `[99, refused]`. With `[]`, 99 is a number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing_values: Option<Vec<String>>,
    /// Whether a lone `-` is 0, as in accounts, and not a missing value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub zero_dash: Option<bool>,
    /// The array to read from a .mat or .npz file, or the key that holds the records in JSON.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variable: Option<String>,
    /// Whether the records of an array are its columns.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transpose: Option<bool>,
    /// The file to read from a .zip archive.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub member: Option<String>,
    /// The worksheet, or the table of a web page, by name or by number from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
    /// How to read a date such as 01/02/2024.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dates: Option<DateOrder>,
    /// True: every line is one record, so close quotes left open and pad short lines.
    /// False: a quoted cell may hold line breaks, even around what looks like whole records.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub one_per_line: Option<bool>,
    /// Whether the text is likely to be Chinese, which tips the guess at its encoding.
    #[serde(skip)]
    pub expect_chinese: bool,
}

/// What stands between cells.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Separator {
    /// `,`
    #[default]
    #[serde(alias = ",")]
    Comma,
    /// `;`
    #[serde(alias = ";")]
    Semicolon,
    /// One tab.
    #[serde(alias = "\t", alias = "\\t")]
    Tab,
    /// `|`
    #[serde(alias = "|")]
    Pipe,
    /// Any run of spaces and tabs.
    #[serde(alias = " ", alias = "space")]
    Spaces,
}

/// The mark between a number's whole part and its fraction.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Decimal {
    /// 1,234.5
    #[default]
    #[serde(alias = ".")]
    Point,
    /// 1.234,5
    #[serde(alias = ",")]
    Comma,
}

/// The order of a date's parts, where it does not start with a four-digit year.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[expect(clippy::enum_variant_names, reason = "they are the words that users write")]
pub enum DateOrder {
    /// 31/01/2024
    #[default]
    DayFirst,
    /// 01/31/2024
    MonthFirst,
    /// 24/01/31
    YearFirst,
}

impl Format {
    /// Whether no key is set.
    pub fn is_empty(&self) -> bool {
        *self == Self { expect_chinese: self.expect_chinese, ..Self::default() }
    }

    /// Only the keys that say what a cell means. They hold however the table is saved.
    pub fn of_cells(&self) -> Self {
        let (missing_values, zero_dash, dates) = (self.missing_values.clone(), self.zero_dash, self.dates);
        Self { missing_values, zero_dash, dates, ..Self::default() }
    }

    pub(super) fn missing_values(&self) -> &[String] {
        self.missing_values.as_deref().unwrap_or_default()
    }

    /// The format that `KEY=VALUE` arguments spell out.
    pub fn from_pairs<S: AsRef<str>>(pairs: &[S]) -> Result<Self> {
        let mut keys = serde_json::Map::new();
        for pair in pairs.iter().map(AsRef::as_ref) {
            let Some((key, value)) = pair.split_once('=') else {
                return Err(Error::new(format!("`{pair}` is not KEY=VALUE"))
                    .help("write it like `--format decimal=comma`"));
            };
            let typed = match key {
                "missing_values" => items(value).collect(),
                "encoding" | "sheet" | "variable" | "member" => value.into(),
                _ => value.parse::<Value>().unwrap_or_else(|_| value.into()),
            };
            keys.insert(key.to_owned(), typed);
        }
        serde_json::from_value(keys.into()).map_err(|cause| Error::new(format!("bad `--format`: {cause}")))
    }
}

/// The items of a list, with or without its brackets and quotes.
fn items(list: &str) -> impl Iterator<Item = &str> {
    let inside = list.strip_prefix('[').and_then(|list| list.strip_suffix(']')).unwrap_or(list);
    inside.split(',').map(|item| item.trim().trim_matches(['"', '\''])).filter(|item| !item.is_empty())
}

/// Advice to set one of `choices`, each `key: value` or a bare key, in an experiment or on the command line.
pub fn how_to_set(choices: &[&str]) -> String {
    let flag = |choice: &&str| match choice.split_once(": ") {
        Some((key, value)) => format!("--format {key}={}", Vec::from_iter(items(value)).join(",")),
        None => format!("--format {choice}=…"),
    };
    let flags: Vec<String> = choices.iter().map(flag).collect();
    format!("set `{}` under `format`, or pass `{}`", choices.join("` or `"), flags.join("` or `"))
}

impl Separator {
    pub(super) fn byte(self) -> u8 {
        match self {
            Self::Comma => b',',
            Self::Semicolon => b';',
            Self::Tab => b'\t',
            Self::Pipe => b'|',
            Self::Spaces => b' ',
        }
    }
}

impl Decimal {
    pub(super) fn byte(self) -> u8 {
        match self {
            Self::Point => b'.',
            Self::Comma => b',',
        }
    }

    pub(super) fn other(self) -> Self {
        match self {
            Self::Point => Self::Comma,
            Self::Comma => Self::Point,
        }
    }
}
