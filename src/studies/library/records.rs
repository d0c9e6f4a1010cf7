//! All the logs together, in an order that does not depend on how they were exported.

use jiff::civil::Date;

use super::calendar::Calendar;
use super::logs::{Counts, Event, Loader, Log};
use super::roster::{self, Reader};
use super::subjects::Subject;
use super::{Library, titles};
use crate::Result;

pub struct Records {
    /// By identifier, the shorter first.
    pub readers: Vec<Reader>,
    /// By title.
    pub books: Vec<Book>,
    /// Sorted, as is each log. A log that was not given is empty.
    pub loans: Vec<Loan>,
    pub visits: Vec<Use>,
    pub bookings: Vec<Use>,
    pub eresources: Vec<Use>,
    pub calendar: Option<Calendar>,
    pub cleaning: Vec<(Log, Counts)>,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Book {
    pub title: String,
    pub call_number: String,
    pub subject: Subject,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Loan {
    pub reader: usize,
    pub day: Date,
    pub book: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Use {
    pub reader: usize,
    pub day: Date,
    pub count: u32,
}

impl Records {
    pub fn read(study: &Library) -> Result<Self> {
        Self::read_with(Loader::default(), study)
    }

    pub fn read_with(mut loader: Loader, study: &Library) -> Result<Self> {
        let enrolled = roster::read(study, &mut loader)?;
        let lent = loader.read(Log::Loans, &study.loans, study)?;
        let visits = loader.read(Log::Visits, &study.visits, study)?;
        let mut bookings = loader.read(Log::Bookings, &study.bookings, study)?;
        let eresources = loader.read(Log::Eresources, &study.eresources, study)?;

        let is_room: Vec<bool> = loader.texts.iter().map(|title| titles::is_room(title)).collect();
        let (rooms, lent): (Vec<Event>, Vec<Event>) =
            lent.into_iter().partition(|event| is_room[event.details[0] as usize]);
        let (_, loan_counts) = &mut loader.cleaning[0]; // The loans were read first.
        (loan_counts.rooms, loan_counts.kept) = (rooms.len(), lent.len());
        bookings.extend(rooms);

        let (readers, reader_at) = sorted_readers(&loader, enrolled);
        let (books, book_at) = sorted_books(&loader, &lent);
        let loan = |event: &Event| Loan {
            reader: reader_at[event.reader as usize],
            day: event.time.date(),
            book: book_at[event.details[0] as usize],
        };
        let used = |event: &Event| Use {
            reader: reader_at[event.reader as usize],
            day: event.time.date(),
            count: event.uses,
        };
        Ok(Self {
            readers,
            books,
            loans: sorted(lent.iter().map(loan)),
            visits: sorted(visits.iter().map(used)),
            bookings: sorted(bookings.iter().map(used)),
            eresources: sorted(eresources.iter().map(used)),
            calendar: study.calendar.as_ref().map(|file| Calendar::read(file, study)).transpose()?,
            cleaning: loader.cleaning.into_iter().filter(|(_, counts)| counts.read > 0).collect(),
            notes: loader.notes,
        })
    }

    /// One visit for each day on which a reader came.
    pub fn visit_days(&self) -> impl Iterator<Item = &Use> {
        self.visits.chunk_by(|a, b| (a.reader, a.day) == (b.reader, b.day)).map(|day| &day[0])
    }
}

/// Each of `readers` readers' part of sorted `loans`.
pub fn by_reader(loans: &[Loan], readers: usize) -> Vec<&[Loan]> {
    let mut own: Vec<&[Loan]> = vec![&[]; readers];
    loans.chunk_by(|a, b| a.reader == b.reader).for_each(|loans| own[loans[0].reader] = loans);
    own
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    items.sort();
    items
}

/// The readers, and the position among them of each of the loader's `ids`.
fn sorted_readers(loader: &Loader, enrolled: Vec<Reader>) -> (Vec<Reader>, Vec<usize>) {
    let known = enrolled.into_iter().chain(std::iter::repeat_with(Reader::default));
    let readers = loader.ids.spellings().zip(known).take(loader.enrolled.unwrap_or(usize::MAX));
    let readers: Vec<Reader> = readers.map(|(id, known)| Reader { id: id.clone(), ..known }).collect();
    let order = sorted(readers.iter().enumerate().map(|(old, reader)| (reader.id.len(), &reader.id, old)));
    let mut position = vec![0; readers.len()];
    order.iter().enumerate().for_each(|(new, &(.., old))| position[old] = new);
    (order.iter().map(|&(.., old)| readers[old].clone()).collect(), position)
}

/// A book for each title, and the position among them of each of the loader's `texts` that is a title.
/// Of a title's call numbers, the first that names a subject is kept.
fn sorted_books(loader: &Loader, loans: &[Event]) -> (Vec<Book>, Vec<usize>) {
    let mut copies = sorted(loans.iter().map(|loan| (loan.details[0] as usize, loan.details[1] as usize)));
    copies.dedup();
    let mut copies = sorted(copies.into_iter().map(|(title, call_number)| {
        let call_number = &loader.texts[call_number];
        let is_unclassified = Subject::of(call_number) == Subject::UNCLASSIFIED;
        (&loader.texts[title], is_unclassified, call_number, title)
    }));
    copies.dedup_by_key(|copy| copy.3);
    // A few numbers of another scheme look like Chinese ones, such as the Library of Congress's `E184`.
    let foreign = copies.iter().filter(|copy| copy.1 && !copy.2.is_empty()).count();
    let is_chinese_scheme = copies.iter().filter(|copy| !copy.1).count() > foreign;
    let mut position = vec![0; loader.texts.len()];
    let book = |(new, (title, _, call_number, old)): (usize, (&String, bool, &String, usize))| {
        position[old] = new;
        let subject = if is_chinese_scheme { Subject::of(call_number) } else { Subject::UNCLASSIFIED };
        Book { title: title.clone(), call_number: call_number.clone(), subject }
    };
    (copies.into_iter().enumerate().map(book).collect(), position)
}
