//! The subjects of the Chinese Library Classification.

use serde::{Deserialize, Serialize};

/// Call-number prefixes and their subjects. The first match wins, so a longer prefix precedes a shorter one.
const CLASSES: [(&str, &str); 40] = [
    ("A", "Marxism"),
    ("B84", "psychology"),
    ("B", "philosophy and religion"),
    ("C", "social sciences"),
    ("D", "politics and law"),
    ("E", "military affairs"),
    ("F", "economics and business"),
    ("G", "culture, education and sport"),
    ("H31", "English language"),
    ("H", "other languages"),
    ("I", "literature"),
    ("J", "arts"),
    ("K", "history and geography"),
    ("N", "general science"),
    ("O1", "mathematics"),
    ("O2", "mathematics"),
    ("O6", "chemistry"),
    ("O", "physics"),
    ("P", "astronomy and earth sciences"),
    ("Q", "biology"),
    ("R", "medicine and health"),
    ("S", "agriculture"),
    ("TD", "mining and petroleum"),
    ("TE", "mining and petroleum"),
    ("TF", "metallurgy"),
    ("TG", "metallurgy"),
    ("TH", "mechanical engineering"),
    ("TK", "energy"),
    ("TL", "energy"),
    ("TM", "electrical engineering"),
    ("TN", "electronics and communications"),
    ("TP", "computing and automation"),
    ("TQ", "chemical engineering"),
    ("TS", "light industry and daily life"),
    ("TU", "architecture and building"),
    ("T", "general engineering"),
    ("U", "transport"),
    ("V", "aerospace"),
    ("X", "environment"),
    ("Z", "general works"),
];

/// A subject, as the index of the first entry of [`CLASSES`] with its name, since several prefixes may share
/// one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Subject(pub usize);

impl Subject {
    pub const UNCLASSIFIED: Self = Self(CLASSES.len());
    pub const COUNT: usize = CLASSES.len() + 1;

    pub fn of(call_number: &str) -> Self {
        let call_number = call_number.to_ascii_uppercase();
        // Only T has two-letter classes, so `QA76` belongs to another scheme.
        let letters = call_number.bytes().take_while(u8::is_ascii_alphabetic).count();
        let fits = letters == 1 || (letters == 2 && call_number.starts_with('T'));
        let class = CLASSES.iter().find(|(start, _)| fits && call_number.starts_with(start));
        let first = class.and_then(|(_, name)| CLASSES.iter().position(|(_, other)| other == name));
        first.map_or(Self::UNCLASSIFIED, Self)
    }

    pub fn name(self) -> &'static str {
        CLASSES.get(self.0).map_or("unclassified", |&(_, name)| name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_number_gives_its_subject() {
        let name = |call_number| Subject::of(call_number).name();
        assert_eq!(name("TP312C-43 11"), "computing and automation");
        assert_eq!(name("h319.4:K 2"), "English language");
        assert_eq!(name("O4-49"), "physics");
        assert_eq!(Subject::of("O151.2"), Subject::of("O21"));
        assert_eq!(["", "333.34", "QA76.9", "文学"].map(name), ["unclassified"; 4]);
    }
}
