//! The student table: whose cards count, and what else is known of them.

use std::collections::BTreeMap;

use super::card_number;
use super::export::CARD_NAMES;
use super::ledger::{self, Ledger};
use super::settings::Campus;
use crate::Result;
use crate::input::{Table, Text, Wanted, counted};
use crate::studies::{ColumnMap, Field, note_on};

const CARD: Field = Field::new("student_card", CARD_NAMES);
const SEX: Field = Field::new("sex", &["Sex", "性别", "gender"]);
const MAJOR: Field = Field::new("major", &["Major", "专业名称", "专业", "programme", "program"]);

pub const FIELDS: [Field; 3] = [CARD, SEX, MAJOR];

/// The student table, or one made from the records' own cards.
pub struct Roster {
    cards: Text,
    /// The columns of `profile_by`, under the names given there.
    pub traits: Vec<(String, Text)>,
    pub notes: Vec<String>,
}

/// A student who appears in the records.
pub struct Student {
    pub id: String,
    /// The student's row in the [`Roster`].
    pub row: usize,
}

impl Roster {
    pub fn read(settings: &Campus, ledger: &Ledger) -> Result<Self> {
        let mut notes = Vec::new();
        let Some(file) = &settings.students else {
            notes.push("There is no student table, so every card counts as a student.".to_owned());
            return Ok(Self { cards: ledger.cards.iter().collect(), traits: Vec::new(), notes });
        };
        let table = ledger::open(&file.0, settings, &mut notes)?;
        let mut wanted = vec![card_column(&table, &settings.columns)?];
        for name in settings.profile_by.iter() {
            wanted.push(trait_column(name, &table, &settings.columns)?);
        }
        let mut text = table.take(Wanted { text: &wanted, ..Wanted::default() })?.text;
        let traits = settings.profile_by.iter().cloned().zip(text.split_off(1)).collect();
        let mut roster =
            Self { cards: card_number::restored(text.remove(0), &table, wanted[0])?, traits, notes };
        let spare = table.rows() - roster.len();
        if spare > 0 {
            let note = format!("Passed over {} with no card, or an earlier row's.", counted(spare, "row"));
            roster.notes.push(note_on(&table, &note));
        }
        Ok(roster)
    }

    /// How many students there are.
    pub fn len(&self) -> usize {
        self.cards.values.iter().filter(|card| !card.is_empty()).count()
    }

    /// The holder of each card of `ledger`.
    ///
    /// A spreadsheet may have turned one file's `0042` into `42`. So cards that match nothing
    /// as written are compared without leading zeros, where that leaves only one choice on each side.
    pub fn holders(&self, ledger: &Ledger) -> Vec<Option<Student>> {
        let mut holders: Vec<Option<Student>> = ledger.cards.iter().map(|_| None).collect();
        let mut unmatched: BTreeMap<&str, (Vec<Student>, Vec<usize>)> = BTreeMap::new();
        let mut is_seen = vec![false; self.cards.values.len()];
        for (row, (card, &code)) in self.cards.iter().zip(&self.cards.codes).enumerate() {
            if std::mem::replace(&mut is_seen[code as usize], true) || card.is_empty() {
                continue;
            }
            let student = Student { id: card.to_owned(), row };
            match ledger.cards.get_index_of(card) {
                Some(number) => holders[number] = Some(student),
                None => unmatched.entry(card.trim_start_matches('0')).or_default().0.push(student),
            }
        }
        for (number, card) in ledger.cards.iter().enumerate().filter(|&(number, _)| holders[number].is_none())
        {
            unmatched.entry(card.trim_start_matches('0')).and_modify(|(_, cards)| cards.push(number));
        }
        for (mut students, cards) in unmatched.into_values() {
            if let ([_], &[number]) = (&students[..], &cards[..]) {
                holders[number] = students.pop();
            }
        }
        holders
    }
}

/// A name given for the records' `card` serves here too, if the table has it.
fn card_column(table: &Table, mapping: &ColumnMap) -> Result<usize> {
    match table.find(&[mapping.get("card").map_or("card", String::as_str)]) {
        Some(column) if !mapping.contains_key("student_card") => Ok(column),
        _ => CARD.require(table, mapping),
    }
}

fn trait_column(name: &str, table: &Table, mapping: &ColumnMap) -> Result<usize> {
    let column = match name.to_lowercase().as_str() {
        "sex" => SEX.require(table, mapping),
        "major" => MAJOR.require(table, mapping),
        _ => table.column(name),
    };
    column.map_err(|error| error.help("`profile_by` asks for it"))
}
