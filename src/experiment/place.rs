//! Places in an experiment file, for errors to point at.

use std::path::PathBuf;

use serde_saphyr::{Location, Spanned};

use super::node::{Line, Node};
use crate::{Error, Result};

/// A file's text, and the values in it.
#[derive(Default)]
pub(super) struct Document {
    pub path: PathBuf,
    pub text: String,
    pub root: Option<Spanned<Node>>,
}

impl Document {
    pub fn at(&self) -> At<'_> {
        At {
            document: self,
            node: self.root.as_ref(),
            location: None,
            key_location: None,
            line: None,
            name: "",
        }
    }

    fn line(&self, location: Location) -> Option<&str> {
        self.text.lines().nth((location.line() as usize).checked_sub(1)?)
    }

    /// Adds to `error` the file's path and, if `location` is known, its line with the span underlined.
    pub fn blame(&self, location: Option<Location>, error: Error) -> Error {
        match location.and_then(|location| Some((location, self.line(location)?))) {
            Some((location, line)) => {
                let start = (location.column() as usize).saturating_sub(1);
                let end = (start + location.span().len() as usize).min(line.chars().count());
                error.quoting(&self.path, location.line() as usize, line, start..end)
            }
            None if self.path.as_os_str().is_empty() => error,
            None => error.in_file(&self.path),
        }
    }
}

/// A cursor into a [`Document`], passed down beside the value that is being checked, so that an error can
/// point at it. For a key that the user left out, it points at the enclosing value.
#[derive(Clone, Copy)]
pub(super) struct At<'a> {
    document: &'a Document,
    pub node: Option<&'a Spanned<Node>>,
    location: Option<Location>,
    key_location: Option<Location>,
    /// The line of another file that the value is from.
    line: Option<&'a Line>,
    /// The nearest key.
    pub name: &'a str,
}

impl<'a> At<'a> {
    /// A cursor for values that come from no file. Errors get no location from it.
    pub fn nowhere() -> Self {
        static BLANK: Document = Document { path: PathBuf::new(), text: String::new(), root: None };
        BLANK.at()
    }

    /// The place of the value under the key `name`.
    pub fn key<'b>(self, name: &'b str) -> At<'b>
    where
        'a: 'b,
    {
        let entry = match self.node.map(|node| &node.value) {
            Some(Node::Map(entries)) => entries.iter().find(|(key, _)| key.value == name),
            _ => None,
        };
        let key_location = entry.map(|(key, _)| key.defined);
        At { key_location, name, ..self.enter(entry.map(|(_, node)| node)) }
    }

    /// An item of a list, or a lone value that stands for a list of itself.
    pub fn item(self, index: usize) -> Self {
        match self.node.map(|node| &node.value) {
            Some(Node::List(items)) => Self { key_location: None, ..self.enter(items.get(index)) },
            _ => self,
        }
    }

    pub fn is_written(self) -> bool {
        self.node.is_some()
    }

    /// Points `error` at the value if that is a scalar, and otherwise at its key.
    pub fn blame(self, error: Error) -> Error {
        let is_scalar =
            matches!(self.node.map(|node| &node.value), Some(Node::Scalar(value)) if !value.is_null());
        self.point(if is_scalar { self.location } else { self.key_location.or(self.location) }, error)
    }

    /// Points `error` at the key.
    pub fn blame_key(self, error: Error) -> Error {
        self.point(self.key_location.or(self.location), error)
    }

    /// An error at each of `keys` that is given, which goes on with `why`.
    pub fn refuse_keys(self, keys: &[(&str, bool)], why: &str) -> Result<()> {
        let given = keys.iter().filter(|(_, is_given)| *is_given);
        Error::gather(given.map(|(key, _)| self.key(key).blame_key(Error::new(format!("`{key}` {why}")))))
    }

    fn point(self, location: Option<Location>, error: Error) -> Error {
        match self.line {
            Some(line) => error.in_file(&line.path).at_line(line.number),
            None => self.document.blame(location, error),
        }
    }

    /// A plain scalar exactly as it is written, so that `0.60` keeps its digits.
    pub fn text(self) -> Option<String> {
        let location = self.node?.defined;
        let rest = self.document.line(location)?.chars().skip((location.column() as usize).checked_sub(1)?);
        Some(rest.take(location.span().len() as usize).collect())
    }

    fn enter(self, node: Option<&'a Spanned<Node>>) -> Self {
        if let Some(Node::OnLine(line, node)) = node.map(|node| &node.value) {
            return Self { line: Some(line), ..self.enter(Some(node)) };
        }
        Self { node, location: node.map(|node| node.defined).or(self.location), ..self }
    }
}
