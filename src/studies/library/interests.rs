//! What readers borrow: the TF-IDF of their titles, and its leading components.

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::records::{Book, Loan};
use super::subjects::Subject;
use super::svd::{self, SparseRow};
use super::titles::Segmenter;
use crate::Result;

/// A book's subject counts as this many words of its title, which is about a whole title. Without it,
/// readers of novels would have nothing in common, since no two novels share a word.
const SUBJECT_WEIGHT: f64 = 3.0;

pub struct Interests {
    /// Each reader's TF-IDF, of unit length unless it is empty.
    pub weights: Vec<SparseRow>,
    pub axes: Axes,
}

/// What is learnt from the loans of all readers.
#[derive(Clone, Serialize, Deserialize)]
pub struct Axes {
    /// The titles that were lent, with their subjects. Together they also settle how a title is cut into words.
    catalogue: IndexMap<String, Subject>,
    /// The subjects, and then the words of titles.
    terms: Vec<String>,
    /// Each term's inverse document frequency, or 0 if no book has it.
    idf: Vec<f64>,
    /// Each component's weight on each term.
    pub components: Vec<Vec<f64>>,
}

impl Interests {
    /// `loans` has a list for each reader. Books that are not in it are ignored, so that held-out loans
    /// cannot leak into the features.
    pub fn new(books: &[Book], loans: &[&[Loan]], components: usize) -> Result<Self> {
        let mut is_lent = vec![false; books.len()];
        loans.iter().copied().flatten().for_each(|loan| is_lent[loan.book] = true);
        let lent = || books.iter().enumerate().filter(|&(book, _)| is_lent[book]);
        let segmenter = Segmenter::new(lent().map(|(_, book)| book.title.as_str()));

        let mut words = IndexSet::<String, RandomState>::default();
        let mut counts = vec![SparseRow::new(); books.len()];
        for (position, book) in lent() {
            let own = segmenter.terms(&book.title).into_iter().map(|word| words.insert_full(word).0);
            counts[position] = term_counts(own, book.subject);
        }
        let subjects = (0..Subject::COUNT).map(|subject| Subject(subject).name().to_owned());
        let terms: Vec<String> = subjects.chain(words).collect();

        // The document frequency of each term: how many of the lent books have it.
        let mut df = vec![0.0; terms.len()];
        counts.iter().flatten().for_each(|&(term, _)| df[term] += 1.0);
        let catalogue: IndexMap<_, _> = lent().map(|(_, book)| (book.title.clone(), book.subject)).collect();
        let lent = lent().count() as f64;
        let idf: Vec<f64> =
            df.iter().map(|&df| if df > 0.0 { libm::log(lent / df + 0.01) } else { 0.0 }).collect();
        let weights: Vec<SparseRow> = loans.iter().map(|own| tf_idf(own, &counts, &idf)).collect();
        // With nearly as many components as readers, whitening would set all readers equally far apart.
        let components = components.min((loans.len() / 2).max(1));
        let components = svd::right_vectors(&weights, terms.len(), components)?;
        Ok(Self { weights, axes: Axes { catalogue, terms, idf, components } })
    }

    /// The interests of other readers, on `axes` that are fitted already. A word that those lack counts for nothing.
    pub fn on(axes: Axes, books: &[Book], loans: &[&[Loan]]) -> Self {
        let segmenter = Segmenter::new(axes.catalogue.keys().map(String::as_str));
        let words: IndexSet<&String, RandomState> = axes.terms.iter().skip(Subject::COUNT).collect();
        let count = |book: &Book| {
            let own = segmenter.terms(&book.title).into_iter().filter_map(|word| words.get_index_of(&word));
            // A title's copies may have several call numbers, of which these readers borrowed only some.
            let known = axes.catalogue.get(&book.title).copied();
            term_counts(own, known.unwrap_or_else(|| Subject::of(&book.call_number)))
        };
        let counts: Vec<SparseRow> = books.iter().map(count).collect();
        Self { weights: loans.iter().map(|own| tf_idf(own, &counts, &axes.idf)).collect(), axes }
    }

    /// Each reader's scores on the components, scaled to unit length so that they reflect what is read, not
    /// how much.
    pub fn scores(&self) -> Array2<f64> {
        let mut scores = Array2::zeros((self.weights.len(), self.axes.components.len()));
        for (mut out, weights) in scores.rows_mut().into_iter().zip(&self.weights) {
            let mut row: Vec<f64> =
                self.axes.components.iter().map(|vector| svd::project(weights, vector)).collect();
            // A reader who shares no term with the components scores only rounding error, which must not be
            // scaled up.
            if svd::normalize(&mut row) > 1e-6 {
                out.assign(&ndarray::aview1(&row));
            }
        }
        scores
    }

    pub fn term(&self, term: usize) -> &str {
        &self.axes.terms[term]
    }

    /// Whether a term is a word of a title, not a subject.
    pub fn is_word(term: usize) -> bool {
        term >= Subject::COUNT
    }

    /// For each term, its mean weight among `readers`, and how many of them have it.
    pub fn among(&self, readers: &[usize]) -> Vec<(f64, usize)> {
        let mut totals = vec![(0.0, 0); self.axes.terms.len()];
        for &(term, weight) in readers.iter().flat_map(|&reader| &self.weights[reader]) {
            totals[term] = (totals[term].0 + weight / readers.len() as f64, totals[term].1 + 1);
        }
        totals
    }
}

/// The terms of a book that has a `subject` and the `words` at these positions among all.
fn term_counts(words: impl Iterator<Item = usize>, subject: Subject) -> SparseRow {
    let subject = (subject != Subject::UNCLASSIFIED).then_some((subject.0, SUBJECT_WEIGHT));
    sum_by_term(words.map(|word| (Subject::COUNT + word, 1.0)).chain(subject).collect())
}

fn tf_idf(loans: &[Loan], counts: &[SparseRow], idf: &[f64]) -> SparseRow {
    let own = sum_by_term(loans.iter().flat_map(|loan| &counts[loan.book]).copied().collect());
    let mut weights: Vec<f64> = own.iter().map(|&(term, count)| count * idf[term]).collect();
    svd::normalize(&mut weights);
    own.iter().map(|&(term, _)| term).zip(weights).collect()
}

/// Sums the counts of each term, and sorts by term. Counts are whole numbers, so the sums are exact in any
/// order.
fn sum_by_term(mut counts: SparseRow) -> SparseRow {
    counts.sort_unstable_by_key(|&(term, _)| term);
    counts.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|one| one.1).sum())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_match_hand_arithmetic() {
        let book = |title: &str, call: &str| Book {
            title: title.into(),
            call_number: call.into(),
            subject: Subject::of(call),
        };
        let books = [book("red fox", ""), book("red hen", ""), book("owl", "Q95"), book("red elk", "")];
        let loan = |book| Loan { reader: 0, day: jiff::civil::date(2024, 1, 1), book };
        let interests = Interests::new(&books, &[&[loan(0), loan(1)], &[loan(2)], &[]], 2).unwrap();
        let named = |reader: usize| -> Vec<(&str, f64)> {
            let weights = interests.weights[reader].iter();
            weights.map(|&(term, weight)| (interests.term(term), (weight * 1e4).round() / 1e4)).collect()
        };
        // Three books were lent. red: 2 ln(3/2 + 0.01) = 0.82422; fox and hen: ln(3.01) = 1.10194.
        assert_eq!(named(0), [("red", 0.4675), ("fox", 0.6251), ("hen", 0.6251)]);
        // 3 and 1, over √10.
        assert_eq!(named(1), [("biology", 0.9487), ("owl", 0.3162)]);
        assert_eq!(named(2), []);
    }
}
