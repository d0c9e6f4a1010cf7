//! An experiment file's text, and where in it each value stands.

use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::de::{self, Deserialize, Deserializer};
use serde_json::Value;
use serde_saphyr::{Location, Spanned};

use super::Experiment;
use super::conform::Checker;
use super::printed::{self, Line};
use crate::catalog::schema_of;
use crate::{Error, Result};

/// The largest experiment file, in bytes.
const LARGEST_FILE: u64 = 4 << 20;

/// Where an experiment came from. It lets errors point at the line at fault.
pub struct Source {
    path: PathBuf,
    text: String,
    value: Value,
    /// The same values with their places, if they were read from text.
    root: Option<Spanned<Node>>,
}

pub(super) type Entries = Vec<(Spanned<String>, Spanned<Node>)>;

#[derive(Clone)]
pub(super) enum Node {
    Scalar(Value),
    List(Vec<Spanned<Node>>),
    Map(Entries),
    /// What was read from a line of another file.
    OnLine(Line, Box<Spanned<Node>>),
}

impl Source {
    /// Reads a YAML file.
    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        let read =
            std::fs::File::open(path).and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes));
        if read.map_err(|cause| Error::io("read", path, cause))? as u64 > LARGEST_FILE {
            let error = Error::new(format!("an experiment file may have at most {} MiB", LARGEST_FILE >> 20));
            return Err(error.in_file(path).help("name data under `datasets`, with `file`"));
        }
        match encoding_rs::UTF_8.decode(&bytes) {
            (text, _, false) => Self::parse(path, &text),
            _ => Err(Error::new("this is not Unicode text").in_file(path).help("save it as UTF-8")),
        }
    }

    /// Parses YAML `text`. Its files are found beside `path`.
    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let mut source = Self { path: path.to_owned(), text: text.to_owned(), ..Self::of(Value::Null) };
        let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
        match serde_saphyr::from_str_with_options::<Spanned<Node>>(text, options) {
            Ok(root) => source.root = Some(root),
            Err(cause) => {
                let message = cause.render_with_formatter(&serde_saphyr::UserMessageFormatter);
                let message =
                    message.rsplit_once(" at line ").map_or(message.as_str(), |(message, _)| message);
                return Err(source.blame(cause.location(), Error::new(message)));
            }
        }
        source.expand_claims()?;
        source.value = source.root.as_ref().map_or(Value::Null, |root| root.value.to_value());
        Ok(source)
    }

    /// Replaces each entry of `claims` that stands for a whole table by the table's claims.
    fn expand_claims(&mut self) -> Result<()> {
        let at = self.at().key("claims");
        let Some(Node::List(entries)) = at.node.map(|node| &node.value) else { return Ok(()) };
        let expand = |(index, entry)| printed::expand(entry, self.folder(), at.item(index));
        let claims = Error::collect(entries.iter().enumerate().map(expand))?.concat();
        if let Some(Node::Map(keys)) = self.root.as_mut().map(|root| &mut root.value)
            && let Some((_, list)) = keys.iter_mut().find(|(key, _)| key.value == "claims")
        {
            list.value = Node::List(claims);
        }
        Ok(())
    }

    /// The source of an experiment that was built in code. Its files are found from the current folder.
    pub fn of(value: Value) -> Self {
        Self { path: PathBuf::new(), text: String::new(), value, root: None }
    }

    /// The experiment as written, with every key known and of the right type, and its paths absolute.
    pub fn experiment(&self) -> Result<Experiment> {
        let mut value = self.value();
        if value.is_null() {
            let help =
                "an experiment needs `datasets` and `algorithms`; `recluster init` writes one to start from";
            return Err(Error::new("the file is empty").in_file(&self.path).help(help));
        }
        Checker::new(self).check(&mut value, schema_of::<Experiment>().as_value(), self.at())?;
        let mut experiment: Experiment = serde_json::from_value(value)
            .map_err(|cause| Error::new(cause.to_string()).in_file(&self.path))?;
        experiment.name =
            experiment.name.or_else(|| Some(self.path.file_stem()?.to_string_lossy().into_owned()));
        Ok(experiment)
    }

    /// The YAML as plain values.
    pub fn value(&self) -> Value {
        self.value.clone()
    }

    /// The folder in which the experiment's files are found.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    pub(super) fn at(&self) -> At<'_> {
        At {
            source: self,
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

    fn blame(&self, location: Option<Location>, error: Error) -> Error {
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

/// A place in a [`Source`]. Where a key is not written, the place of what encloses it stands in.
#[derive(Clone, Copy)]
pub(super) struct At<'a> {
    source: &'a Source,
    node: Option<&'a Spanned<Node>>,
    location: Option<Location>,
    key_location: Option<Location>,
    /// The line of another file that the value is from.
    line: Option<&'a Line>,
    /// The nearest key.
    pub name: &'a str,
}

impl<'a> At<'a> {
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

    /// Points `error` at the value.
    pub fn blame(self, error: Error) -> Error {
        let is_scalar =
            matches!(self.node.map(|node| &node.value), Some(Node::Scalar(value)) if !value.is_null());
        self.point(if is_scalar { self.location } else { self.key_location.or(self.location) }, error)
    }

    /// Points `error` at the key.
    pub fn blame_key(self, error: Error) -> Error {
        self.point(self.key_location.or(self.location), error)
    }

    fn point(self, location: Option<Location>, error: Error) -> Error {
        match self.line {
            Some(line) => error.in_file(&line.path).at_line(line.number),
            None => self.source.blame(location, error),
        }
    }

    /// A plain scalar exactly as it is written, so that `0.60` keeps its digits.
    pub fn text(self) -> Option<String> {
        let location = self.node?.defined;
        let rest = self.source.line(location)?.chars().skip((location.column() as usize).checked_sub(1)?);
        Some(rest.take(location.span().len() as usize).collect())
    }

    fn enter(self, node: Option<&'a Spanned<Node>>) -> Self {
        if let Some(Node::OnLine(line, node)) = node.map(|node| &node.value) {
            return Self { line: Some(line), ..self.enter(Some(node)) };
        }
        Self { node, location: node.map(|node| node.defined).or(self.location), ..self }
    }
}

impl Node {
    pub fn to_value(&self) -> Value {
        match self {
            Self::Scalar(value) => value.clone(),
            Self::OnLine(_, node) => node.value.to_value(),
            Self::List(items) => items.iter().map(|item| item.value.to_value()).collect(),
            Self::Map(entries) => {
                entries.iter().map(|(key, node)| (key.value.clone(), node.value.to_value())).collect()
            }
        }
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NodeVisitor)
    }
}

struct NodeVisitor;

macro_rules! visit_scalars {
    ($($method:ident($type:ty)),*) => {$(
        fn $method<E>(self, value: $type) -> Result<Node, E> {
            Ok(Node::Scalar(value.into()))
        }
    )*};
}

impl<'de> de::Visitor<'de> for NodeVisitor {
    type Value = Node;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a YAML value")
    }

    visit_scalars!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::Scalar(Value::Null))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<Node, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Node::List)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut entries: A) -> Result<Node, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose()).collect::<Result<_, _>>().map(Node::Map)
    }
}
