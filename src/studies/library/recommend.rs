//! Recommends books from each reader's group and history, and scores the method on held-out loans.
//!
//! A reader is offered the group's favourites from the shelves that the reader has borrowed from.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::best;
use super::features::{self, Features};
use super::readership::Readership;
use super::records::{Book, Loan, by_reader};
use crate::Result;
use crate::algorithms::{self, Context};
use crate::exhibit::{Heading, Section, Table, csv_bytes, format_number, format_share};
use crate::numeric::Points;
use crate::stats::Summary;
use crate::studies::hit_rate;

/// `recommendations.csv`.
pub fn file(cohort: &Readership, labels: &[i32]) -> (String, Vec<u8>) {
    let records = &cohort.records;
    let recommender = Recommender::new(&records.books, &records.loans, labels);
    let rows = records.readers.iter().enumerate().flat_map(|(row, reader)| {
        let books = recommender.by_group(row, cohort.study.recommendations).into_iter().zip(1..);
        books.map(|(book, rank): (usize, u32)| {
            let Book { title, call_number, subject } = &records.books[book];
            [
                reader.id.clone(),
                rank.to_string(),
                title.clone(),
                call_number.clone(),
                subject.name().to_owned(),
            ]
        })
    });
    ("recommendations.csv".into(), csv_bytes(["id", "rank", "title", "call_number", "subject"], rows))
}

/// Both methods, tried on each reader's latest loans. There are `k` groups.
pub fn scored(cohort: &Readership, k: usize) -> Result<Section> {
    const TITLE: &str = "Recommendations";
    let (earlier, latest) = hold_out(&cohort.records.loans);
    if latest.len() < super::FEWEST_SHOWN {
        let text = "Too few readers borrowed on more than one day to score the recommendations.";
        return Ok(Section::new(TITLE, vec![text.into()], Vec::new()));
    }
    let labels = regroup(cohort, &earlier, k)?;
    let recommender = Recommender::new(&cohort.records.books, &earlier, &labels);
    let count = cohort.study.recommendations;
    let hits = |method: &dyn Fn(usize) -> Vec<usize>| -> Vec<bool> {
        latest.iter().map(|(reader, books)| method(*reader).iter().any(|book| books.contains(book))).collect()
    };
    let ours = hits(&|reader| recommender.by_group(reader, count));
    let baseline = hits(&|reader| recommender.most_borrowed(reader, count));
    let text = Vec::from_iter(comparison(&ours, &baseline));

    let row =
        |(name, hits): (&str, Vec<bool>)| hit_rate(name, hits.iter().filter(|&&hit| hit).count(), hits.len());
    let caption = format!(
        "A hit is a reader whose latest day of loans has a book that is new to them and among {count} recommended. \
         Interests, groups and counts were worked out again without those days. Low to high is the 95% interval."
    );
    let heading = Heading::new("recommendations", "Recommendations against the latest loans", caption);
    let rows = [("Group and history", ours), ("Most borrowed", baseline)].map(row);
    let table = Table::new(heading, ["Method", "Readers", "Hits", "Hit rate", "Low", "High"], rows);
    Ok(Section::new(TITLE, text, vec![table.into()]))
}

fn comparison(ours: &[bool], baseline: &[bool]) -> Option<String> {
    let gains: Vec<f64> =
        ours.iter().zip(baseline).map(|(&ours, &baseline)| f64::from(ours) - f64::from(baseline)).collect();
    let gain = Summary::of(&gains)?;
    let (low, high) = gain.interval(0.95)?;
    let finding = match (low > 0.0, high < 0.0) {
        (true, _) => "does better than",
        (_, true) => "does worse than",
        _ => "cannot be told apart from",
    };
    let rate =
        |hits: &[bool]| format_share(hits.iter().filter(|&&hit| hit).count() as f64 / hits.len() as f64);
    let [low, high] = [low, high].map(|end| format_number((1000.0 * end).round() / 10.0));
    Some(format!(
        "Recommending by group and history {finding} recommending the most borrowed books: a hit for {} of \
         readers against {} (95% interval of the difference: {low} to {high} points).",
        rate(ours),
        rate(baseline)
    ))
}

/// The loans without the latest day of each reader who has an earlier one, and that day's new books by reader.
pub fn hold_out(loans: &[Loan]) -> (Vec<Loan>, Vec<(usize, Vec<usize>)>) {
    let (mut earlier, mut latest) = (Vec::new(), Vec::new());
    for own in loans.chunk_by(|a, b| a.reader == b.reader) {
        let (before, last) = own.split_at(own.partition_point(|loan| loan.day < own[own.len() - 1].day));
        earlier.extend(if before.is_empty() { last } else { before });
        let known = distinct_books(before);
        let new: Vec<usize> =
            distinct_books(last).into_iter().filter(|book| known.binary_search(book).is_err()).collect();
        if !before.is_empty() && !new.is_empty() {
            latest.push((own[0].reader, new));
        }
    }
    (earlier, latest)
}

/// Clusters the readers again from `loans` alone. The study's own groups were fitted with the held-out loans,
/// so scoring with them would leak.
pub fn regroup(cohort: &Readership, loans: &[Loan], k: usize) -> Result<Vec<i32>> {
    let features = Features::new(&cohort.records, loans, cohort.study.components)?;
    let dataset = features.dataset(&cohort.records, &cohort.views);
    if k < 2 || dataset.columns.is_empty() {
        return Ok(vec![0; cohort.records.readers.len()]);
    }
    let mut context = Context::new(k, cohort.seed.derive("earlier loans"));
    (context.columns, context.views) = (&dataset.columns, Some(&dataset.views));
    // Where the pipeline would scale the columns, the algorithm whitens them anyway.
    let (algorithm, _) = features::method(&dataset);
    Ok(algorithms::fit(&algorithm, Points::of(&dataset.values), &mut context)?.labels)
}

fn distinct_books(loans: &[Loan]) -> Vec<usize> {
    let mut books: Vec<usize> = loans.iter().map(|loan| loan.book).collect();
    books.sort_unstable();
    books.dedup();
    books
}

/// Books with how many readers they had, the most first.
type Ranking = Vec<(usize, f64)>;

struct Recommender<'a> {
    books: &'a [Book],
    labels: &'a [i32],
    /// Each reader's books, in order.
    read: Vec<Vec<usize>>,
    popular: Ranking,
    groups: BTreeMap<i32, Favourites<'a>>,
}

/// What a group borrows.
struct Favourites<'a> {
    all: Ranking,
    by_shelf: HashMap<&'a str, Ranking>,
}

impl<'a> Recommender<'a> {
    fn new(books: &'a [Book], loans: &[Loan], labels: &'a [i32]) -> Self {
        let read: Vec<Vec<usize>> = by_reader(loans, labels.len()).into_iter().map(distinct_books).collect();
        let mut everywhere = vec![0.0; books.len()];
        let mut in_group: BTreeMap<i32, Vec<f64>> = BTreeMap::new();
        for (own, &label) in read.iter().zip(labels) {
            let counts = in_group.entry(label).or_insert_with(|| vec![0.0; books.len()]);
            for &book in own {
                counts[book] += 1.0;
                everywhere[book] += 1.0;
            }
        }
        // A group's counts are sparse, so they are smoothed by adding those of an average group.
        let group_count = in_group.len() as f64;
        let favourites = |(label, counts): (i32, Vec<f64>)| {
            let counts = counts.iter().zip(&everywhere).map(|(own, all)| own + all / group_count);
            let (all, mut by_shelf) =
                (best(counts.enumerate(), usize::MAX), HashMap::<_, Ranking>::default());
            all.iter().for_each(|&ranked| by_shelf.entry(shelf(&books[ranked.0])).or_default().push(ranked));
            (label, Favourites { all, by_shelf })
        };
        let groups = in_group.into_iter().map(favourites).collect();
        Self { books, labels, read, groups, popular: best(everywhere.into_iter().enumerate(), usize::MAX) }
    }

    /// Merges several rankings by the Sainte-Laguë method. Each shelf's ranking has a vote for each book that
    /// the reader took from it, and the group's overall ranking has one. The divisors 1, 3, 5, … share out
    /// the places in proportion to the votes. The factor readers / (readers + 1) discounts books with few
    /// readers.
    fn by_group(&self, reader: usize, count: usize) -> Vec<usize> {
        let group = &self.groups[&self.labels[reader]];
        let mut votes: BTreeMap<&str, f64> = BTreeMap::new();
        let shelves = self.read[reader].iter().map(|&book| shelf(&self.books[book]));
        shelves.filter(|shelf| !shelf.is_empty()).for_each(|shelf| *votes.entry(shelf).or_default() += 1.0);
        let lists = votes.into_iter().map(|(shelf, votes)| (&group.by_shelf[shelf], votes));
        let mut scores: BTreeMap<usize, f64> = BTreeMap::new();
        for (list, votes) in lists.chain([(&group.all, 1.0)]) {
            for (place, (book, readers)) in self.unread(reader, list).take(count).enumerate() {
                *scores.entry(book).or_default() +=
                    votes / (2 * place + 1) as f64 * readers / (readers + 1.0);
            }
        }
        best(scores, count).into_iter().map(|(book, _)| book).collect()
    }

    fn most_borrowed(&self, reader: usize, count: usize) -> Vec<usize> {
        self.unread(reader, &self.popular).take(count).map(|(book, _)| book).collect()
    }

    fn unread(&self, reader: usize, books: &[(usize, f64)]) -> impl Iterator<Item = (usize, f64)> {
        books.iter().copied().filter(move |(book, _)| self.read[reader].binary_search(book).is_err())
    }
}

/// The class in a book's call number, without what tells its form or author: `TP312C` of `TP312C-43 11`.
fn shelf(book: &Book) -> &str {
    book.call_number.split([' ', '-', '/', ':', '=', '(']).next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::studies::library::subjects::Subject;

    fn loans(triples: &[(usize, i8, usize)]) -> Vec<Loan> {
        triples
            .iter()
            .map(|&(reader, day, book)| Loan { reader, day: jiff::civil::date(2024, 1, day), book })
            .collect()
    }

    #[test]
    fn a_readers_whole_latest_day_is_held_out_and_only_new_books_count() {
        let all = loans(&[(0, 1, 5), (0, 2, 5), (0, 2, 6), (1, 9, 7), (1, 9, 8), (2, 1, 5), (2, 3, 5)]);
        let earlier = loans(&[(0, 1, 5), (1, 9, 7), (1, 9, 8), (2, 1, 5)]);
        assert_eq!(hold_out(&all), (earlier, vec![(0, vec![6])]));
    }

    #[test]
    fn unread_books_of_the_readers_shelves_and_group_come_first() {
        let book =
            |call: &str| Book { title: String::new(), call_number: call.into(), subject: Subject::of(call) };
        let books = ["I24 1", "I24-49 2", "I24/3", "TP3 4"].map(book);
        let all = loans(&[(0, 1, 0), (1, 1, 2), (1, 1, 3), (2, 1, 1), (2, 1, 3), (3, 1, 3)]);
        let recommender = Recommender::new(&books, &all, &[0, 0, 1, 1]);
        // Group 0 counts 1.5, 0.5, 1.5 and 2.5 readers. Book 2: (1 + 1/3) × 1.5/2.5 = 0.8.
        // Book 3: 2.5/3.5 = 0.71. Book 1: (1/3 + 1/5) × 0.5/1.5 = 0.18.
        assert_eq!(recommender.by_group(0, 5), [2, 3, 1]);
        assert_eq!(recommender.most_borrowed(0, 2), [3, 1]);
    }

    #[test]
    fn a_loss_is_reported_as_one() {
        let baseline: Vec<bool> = (0..40).map(|reader| reader < 20).collect();
        assert!(comparison(&[false; 40], &baseline).unwrap().contains("does worse"));
        assert!(comparison(&baseline, &baseline).unwrap().contains("cannot be told apart"));
    }
}
