//! What to do about a note. Notes go into the report, whose reader has no command line, so they hold only facts.

use crate::input::how_to_set;

const TO_USE_CATEGORIES: &str = "`kprototypes` can use categories";

/// `note` as the terminal shows it: with the way to overrule what it states, if there is one.
pub fn advised(note: &str) -> String {
    let by_phrase = [
        ("judging by its bytes", format!("If the text looks wrong, {}", how_to_set(&["encoding"]))),
        ("as a row, not as a header", format!("If it names the columns, {}", how_to_set(&["header: true"]))),
        ("under the column names", format!("If those are rows, {}", how_to_set(&["skip_after_header: 0"]))),
        ("Left out as text", TO_USE_CATEGORIES.to_owned()),
        ("Left out as categories", TO_USE_CATEGORIES.to_owned()),
        ("rest on interests alone", "To group by the counts too, set `views`".to_owned()),
        ("as not graded items", "`items` chooses others".to_owned()),
        ("columns of spending and income", "`columns` can name them".to_owned()),
        ("items to be on online spending", "`online` can name them".to_owned()),
    ];
    match by_phrase.into_iter().find(|(phrase, _)| note.contains(phrase)) {
        Some((_, advice)) => format!("{note} {advice}."),
        None => note.to_owned(),
    }
}
