//! `--set KEY=VALUE` and its like.

use std::path::Path;

use serde_json::Value;

use crate::catalog::Params;
use crate::experiment::Source;
use crate::{Error, Result};

/// The parameters that `KEY=VALUE` arguments spell out. A value is YAML, and `a.b=1` sets `b` within `a`.
pub fn params(pairs: &[String]) -> Result<Params> {
    let mut all = Params::new();
    for pair in pairs {
        let (key, text) =
            pair.split_once('=').ok_or_else(|| Error::new(format!("`{pair}` is not KEY=VALUE")))?;
        let value = Source::parse(Path::new(key), text)
            .map(|source| source.value())
            .ok()
            .filter(|value| !value.is_null());
        insert(&mut all, key.trim(), value.unwrap_or_else(|| text.into()));
    }
    Ok(all)
}

fn insert(params: &mut Params, key: &str, value: Value) {
    let Some((outer, inner)) = key.split_once('.') else {
        params.insert(key.to_owned(), value);
        return;
    };
    let mut within = params.get(outer).and_then(Value::as_object).cloned().unwrap_or_default();
    insert(&mut within, inner, value);
    params.insert(outer.to_owned(), within.into());
}
