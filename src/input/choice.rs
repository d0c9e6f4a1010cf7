//! Picks one of the tables in a file that may hold several: a sheet, a variable or a member.

use super::{excerpt, how_to_set};
use crate::{Error, Result};

/// The position among `names` that is `asked` for under `key`, by name or by number from 1.
pub fn asked_for(key: &str, asked: &str, names: &[String]) -> Result<usize> {
    let loosely = |name: &String| name.trim().to_lowercase() == asked.trim().to_lowercase();
    let numbered = || asked.parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < names.len());
    let named = names.iter().position(|name| name == asked).or_else(|| names.iter().position(loosely));
    named.or_else(numbered).ok_or_else(|| Error::unknown(key, asked, names.iter().map(|name| excerpt(name))))
}

/// The only one of the `likely` positions. With several, the error says how to pick the first.
pub fn only(key: &str, likely: &[usize], names: &[String]) -> Result<usize> {
    const MOST_NAMED: usize = 12;
    match *likely {
        [] => Err(Error::new("the file is empty, or holds no table")),
        [only] => Ok(only),
        [first, ..] => {
            let shown = Vec::from_iter(likely.iter().take(MOST_NAMED).map(|&at| excerpt(&names[at])));
            let more = if likely.len() > MOST_NAMED { ", …" } else { "" };
            // The advice may be pasted into a shell or into YAML, where only a plain name is safe.
            let is_plain = names[first].chars().all(|c| c.is_alphanumeric() || "_./".contains(c));
            let name = if is_plain { names[first].clone() } else { (first + 1).to_string() };
            Err(Error::new(format!("the file has several tables: `{}`{more}", shown.join("`, `")))
                .help(format!("to read the first, {}", how_to_set(&[&format!("{key}: {name}")]))))
        }
    }
}
