//! All the logs together, in an order that does not depend on how they were exported.

use jiff::civil::Date;

use super::calendar::Calendar;
use super::logs::{Account, Event, Loader, Log};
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
    pub accounts: Vec<(Log, Account)>,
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
        let mut loader = Loader::default();
        let enrolled = roster::read(study, &mut loader)?;
        let (lent, mut loan_account) = loader.read(Log::Loans, &study.loans, study)?;
        let (visits, visit_account) = loader.read(Log::Visits, &study.visits, study)?;
        let (mut bookings, booking_account) = loader.read(Log::Bookings, &study.bookings, study)?;
        let (eresources, eresource_account) = loader.read(Log::Eresources, &study.eresources, study)?;

        let is_room: Vec<bool> = loader.texts.iter().map(|title| titles::is_room(title)).collect();
        let (rooms, lent): (Vec<Event>, Vec<Event>) =
            lent.into_iter().partition(|event| is_room[event.details[0] as usize]);
        (loan_account.rooms, loan_account.kept) = (rooms.len(), lent.len());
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
        let accounts = [
            (Log::Loans, loan_account),
            (Log::Visits, visit_account),
            (Log::Bookings, booking_account),
            (Log::Eresources, eresource_account),
        ];
        Ok(Self {
            readers,
            books,
            loans: sorted(lent.iter().map(loan)),
            visits: sorted(visits.iter().map(used)),
            bookings: sorted(bookings.iter().map(used)),
            eresources: sorted(eresources.iter().map(used)),
            calendar: study.calendar.as_ref().map(|file| Calendar::read(file, study)).transpose()?,
            accounts: accounts.into_iter().filter(|(_, account)| account.read > 0).collect(),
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
    let met = || loader.ids.iter().map(|id| Reader { id: id.clone(), ..Reader::default() }).collect();
    let readers: Vec<Reader> = if loader.enrolled.is_some() { enrolled } else { met() };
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
    let mut position = vec![0; loader.texts.len()];
    let book = |(new, (title, _, call_number, old)): (usize, (&String, bool, &String, usize))| {
        position[old] = new;
        Book { title: title.clone(), call_number: call_number.clone(), subject: Subject::of(call_number) }
    };
    (copies.into_iter().enumerate().map(book).collect(), position)
}
