//! Things that an experiment file names with `use` and sets up with `with`.

use std::path::PathBuf;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Error, Result};

/// Parameters by name, in the order written.
pub type Params = serde_json::Map<String, Value>;

/// A named way to build a `T` from parameters.
///
/// The parameters are a serde struct. Its doc comments, defaults and `schemars` ranges become the
/// checks on experiment files, `recluster list`, the JSON Schema and the reference page.
pub struct Entry<T: ?Sized> {
    /// The name that `use` takes.
    pub name: &'static str,
    schema: fn() -> Schema,
    build: Box<Build<T>>,
}

type Build<T> = dyn Fn(Params) -> serde_json::Result<(Box<T>, Params)> + Send + Sync;

impl<T: ?Sized + 'static> Entry<T> {
    /// An entry whose parameters are `P`. `boxed` turns them into the thing itself.
    pub fn new<P>(name: &'static str, boxed: fn(P) -> Box<T>) -> Self
    where
        P: Serialize + DeserializeOwned + JsonSchema + 'static,
    {
        let build = move |params: Params| {
            let params: P = serde_json::from_value(params.into())?;
            let filled = serde_json::from_value(serde_json::to_value(&params)?)?;
            Ok((boxed(params), filled))
        };
        Self { name, schema: schema_of::<P>, build: Box::new(build) }
    }

    /// The one of `entries` with this name. They are of a `kind`, such as "algorithm".
    pub fn find<'a>(entries: &'a [Self], kind: &str, name: &str) -> Result<&'a Self> {
        entries.iter().find(|entry| entry.name == name).ok_or_else(|| {
            Error::unknown(kind, name, entries.iter().map(|entry| entry.name))
                .help("`recluster list` shows them all")
        })
    }

    /// The JSON Schema of the parameters.
    pub fn schema(&self) -> Schema {
        (self.schema)()
    }

    /// Builds the thing, and gives back its parameters with every default filled in.
    pub fn build(&self, params: Params) -> Result<(Box<T>, Params)> {
        (self.build)(params).map_err(|error| Error::new(format!("`{}`: {error}", self.name)))
    }
}

/// The schema of `P`, with no references to follow.
pub(crate) fn schema_of<P: JsonSchema>() -> Schema {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<P>()
}

/// A value that is either given, or left for recluster to choose with the word `auto`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Auto<T> {
    /// Chosen from the data.
    #[default]
    Auto,
    /// As given.
    #[serde(untagged)]
    Given(T),
}

impl<T: Copy> Auto<T> {
    /// The value, if it is given.
    pub fn given(&self) -> Option<T> {
        match *self {
            Self::Auto => None,
            Self::Given(value) => Some(value),
        }
    }
}

/// A parameter that names a file. The planner finds it beside the experiment file, and checksums it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("format" = "path"), description = "")]
pub struct FilePath(pub PathBuf);

/// A list that may be written as its only item.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected one value, or a list of them")]
#[schemars(description = "")]
pub enum OneOrMany<T> {
    /// A list.
    Many(Vec<T>),
    /// One item.
    One(T),
}

impl<T> Default for OneOrMany<T> {
    fn default() -> Self {
        Self::Many(Vec::new())
    }
}

impl<T> std::ops::Deref for OneOrMany<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match self {
            Self::Many(items) => items,
            Self::One(item) => std::slice::from_ref(item),
        }
    }
}

impl<T> std::ops::DerefMut for OneOrMany<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::Many(items) => items,
            Self::One(item) => std::slice::from_mut(item),
        }
    }
}

impl<T> FromIterator<T> for OneOrMany<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::Many(items.into_iter().collect())
    }
}
