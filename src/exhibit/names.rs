//! Names as file stems.

use std::collections::BTreeSet;

/// What every table and figure calls a group. A series keeps its colour by its name, so this is said once.
pub fn group_name(label: i32) -> String {
    if label < 0 { "Noise".to_owned() } else { format!("Group {label}") }
}

/// Keeps a stem of four-byte characters, its number and its extension within 255 bytes.
const LONGEST: usize = 60;

/// One stem a name. Each is a single path component, distinct even where letter case is ignored.
pub fn distinct_stems<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut taken = BTreeSet::new();
    let distinct = |stem: String| {
        let mut candidate = stem.clone();
        let mut number = 1;
        while !taken.insert(candidate.to_uppercase()) {
            number += 1;
            candidate = format!("{stem}-{number}");
        }
        candidate
    };
    names.map(file_stem).map(distinct).collect()
}

/// A name as one path component that is safe on any file system.
pub fn file_stem(name: &str) -> String {
    let name = name.to_lowercase();
    let words = name.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let stem: String = words.collect::<Vec<_>>().join("-").chars().take(LONGEST).collect();
    match stem.as_str() {
        "" => "unnamed".to_owned(),
        device if is_windows_device(device) => format!("{device}_"),
        _ => stem,
    }
}

fn is_windows_device(stem: &str) -> bool {
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    ["con", "prn", "aux", "nul"].contains(&stem)
        || port.is_some_and(|port| port.chars().count() == 1 && port.chars().all(char::is_numeric))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stems_are_safe_and_distinct() {
        let names = ["table-7", "Table 7", "table-7-2", "../../x", "C:\\y.", "", "..", "NUL", "com1", "食堂"];
        let expected = "table-7 table-7-2 table-7-2-2 x c-y unnamed unnamed-2 nul_ com1_ 食堂";
        assert_eq!(distinct_stems(names.into_iter()).join(" "), expected);
        assert!(file_stem(&"𠀀".repeat(500)).len() < 245);
    }
}
