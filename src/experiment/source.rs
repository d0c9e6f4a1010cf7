//! An experiment file, from its text to its checked keys.

use std::io::Read;
use std::path::Path;

use serde_json::Value;
use serde_saphyr::granit_parser::ErrorKind;
use serde_saphyr::{ExternalMessageSource, MessageFormatter};

use super::Experiment;
use super::conform::Checker;
use super::node::Node;
use super::place::{At, Document};
use super::printed;
use crate::catalog::schema_of;
use crate::{Error, Result};

/// The largest experiment file, in bytes.
const LARGEST_FILE: u64 = 4 << 20;
const DEEPEST: usize = 64;
/// The most values, and bytes of text, once aliases are expanded.
const MOST_VALUES: usize = 1_000_000;
const MOST_TEXT: usize = 64 << 20;

/// Where an experiment came from. It lets errors point at the line at fault.
pub struct Source {
    document: Document,
    value: Value,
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
        let document = Document { path: path.to_owned(), text: text.to_owned(), root: None };
        let mut source = Self { document, value: Value::Null };
        // The limits on nodes and bytes count after aliases are expanded, so the aliases need no limits of
        // their own.
        let budget = serde_saphyr::budget! {
            max_depth: DEEPEST,
            max_nodes: MOST_VALUES,
            max_total_scalar_bytes: MOST_TEXT,
            max_aliases: usize::MAX,
            max_anchors: usize::MAX,
            max_merge_keys: usize::MAX,
            enforce_alias_anchor_ratio: false,
        };
        let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false, budget: budget };
        let root = serde_saphyr::from_str_with_options(text, options);
        source.document.root =
            Some(root.map_err(|cause| source.document.blame(cause.location(), explain(&cause, text)))?);
        source.expand_claims()?;
        source.value = source.document.root.as_ref().map_or(Value::Null, |root| root.value.to_value());
        Ok(source)
    }

    /// Replaces each entry of `claims` that stands for a whole table by the table's claims.
    fn expand_claims(&mut self) -> Result<()> {
        let at = self.at().key("claims");
        let Some(Node::List(entries)) = at.node.map(|node| &node.value) else { return Ok(()) };
        let expand = |(index, entry)| printed::expand(entry, self.folder(), at.item(index));
        let claims = Error::collect(entries.iter().enumerate().map(expand))?.concat();
        if let Some(Node::Map(keys)) = self.document.root.as_mut().map(|root| &mut root.value)
            && let Some((_, list)) = keys.iter_mut().find(|(key, _)| key.value == "claims")
        {
            list.value = Node::List(claims);
        }
        Ok(())
    }

    /// The source of an experiment that was built in code. Its files are found from the current folder.
    pub fn of(value: Value) -> Self {
        Self { document: Document::default(), value }
    }

    /// The experiment as written, with every key known and of the right type, and its paths absolute.
    pub fn experiment(&self) -> Result<Experiment> {
        let mut value = self.value();
        if value.is_null() {
            let help =
                "an experiment needs `datasets` and `algorithms`; `recluster init` writes one to start from";
            return Err(Error::new("the file is empty").in_file(&self.document.path).help(help));
        }
        Checker::new(self.folder()).check(&mut value, schema_of::<Experiment>().as_value(), self.at())?;
        let mut experiment: Experiment = serde_json::from_value(value)
            .map_err(|cause| Error::new(cause.to_string()).in_file(&self.document.path))?;
        experiment.name =
            experiment.name.or_else(|| Some(self.document.path.file_stem()?.to_string_lossy().into_owned()));
        Ok(experiment)
    }

    /// The YAML as plain values.
    pub fn value(&self) -> Value {
        self.value.clone()
    }

    /// The folder in which the experiment's files are found.
    pub fn folder(&self) -> &Path {
        self.document.path.parent().unwrap_or(Path::new(""))
    }

    pub(super) fn at(&self) -> At<'_> {
        self.document.at()
    }
}

/// Why `text` is not YAML that we can read.
fn explain(cause: &serde_saphyr::Error, text: &str) -> Error {
    let cause = cause.original_error();
    if is_past_a_limit(cause) {
        return Error::new("the file is nested too deeply, or expands too far").help(format!(
            "the limits are {DEEPEST} levels and, with aliases expanded, {MOST_VALUES} values and {} MiB of text",
            MOST_TEXT >> 20
        ));
    }
    let error = Error::new(serde_saphyr::UserMessageFormatter.format_message(cause));
    match text.lines().position(|line| line.contains('\u{A0}')) {
        Some(index) => {
            error.help(format!("line {} has a no-break space, where YAML needs a plain one", index + 1))
        }
        None => error,
    }
}

fn is_past_a_limit(cause: &serde_saphyr::Error) -> bool {
    use serde_saphyr::Error as Yaml;
    match cause {
        Yaml::Budget { .. }
        | Yaml::AliasReplayLimitExceeded { .. }
        | Yaml::AliasExpansionLimitExceeded { .. }
        | Yaml::AliasReplayStackDepthExceeded { .. } => true,
        // The scanner has a limit of its own on brackets, which it may meet first.
        Yaml::ExternalMessage { source, .. } => {
            matches!(&**source, ExternalMessageSource::Parser(it) if *it.kind() == ErrorKind::RecursionLimitExceeded)
        }
        _ => false,
    }
}
