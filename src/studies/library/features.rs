//! The five views of a reader.

use indexmap::IndexMap;
use ndarray::Array2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::interests::{Axes, Interests};
use super::records::{Loan, Records, Use, by_reader};
use crate::Result;
use crate::algorithms::{MultiviewKmeans, ViewDistance};
use crate::catalog::Params;
use crate::data::{self, Dataset, Scale};
use crate::structure::{K, Rule};
use crate::studies::FeatureTable;

/// One side of a reader's behaviour.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum View {
    /// Visits for each day with a visit.
    Activity,
    /// Loans for each visit.
    Borrowing,
    /// Bookings of rooms, seats and printers for each visit.
    Facilities,
    /// Downloads and views of e-resources for each visit.
    Eresources,
    /// The subjects and title words of the books borrowed.
    Interests,
}

impl View {
    pub(super) const ALL: [Self; 5] =
        [Self::Activity, Self::Borrowing, Self::Facilities, Self::Eresources, Self::Interests];

    pub(super) fn name(self) -> &'static str {
        ["activity", "borrowing", "facilities", "eresources", "interests"][self as usize]
    }
}

/// A view that is one number for each reader.
pub struct Measure {
    pub view: View,
    pub column: &'static str,
    /// What it counts.
    pub noun: &'static str,
    /// What it is in words, as in "many loans a visit".
    pub unit: String,
    pub values: Vec<f64>,
}

pub struct Features {
    pub measures: Vec<Measure>,
    pub interests: Interests,
}

impl Features {
    /// The features that `records` give if only `loans` had been made.
    pub fn new(records: &Records, loans: &[Loan], components: usize) -> Result<Self> {
        let own_loans = by_reader(loans, records.readers.len());
        let mut measures = Self::measures(records, &own_loans, !records.visits.is_empty());
        measures.retain(|measure| measure.values.iter().any(|&value| value > 0.0));
        Ok(Self { measures, interests: Interests::new(&records.books, &own_loans, components)? })
    }

    /// The features of other readers, on the `axes` of a cohort that `has_visits` or not.
    pub fn on(axes: Axes, has_visits: bool, records: &Records) -> Self {
        let own_loans = by_reader(&records.loans, records.readers.len());
        let measures = Self::measures(records, &own_loans, has_visits);
        Self { measures, interests: Interests::on(axes, &records.books, &own_loans) }
    }

    fn measures(records: &Records, own_loans: &[&[Loan]], has_visits: bool) -> Vec<Measure> {
        let count = records.readers.len();
        let totals = |uses: &mut dyn Iterator<Item = &Use>| {
            let mut totals = vec![0.0; count];
            uses.for_each(|used| totals[used.reader] += f64::from(used.count));
            totals
        };
        let per = |totals: &[f64], bases: &[f64]| -> Vec<f64> {
            totals.iter().zip(bases).map(|(total, base)| total / base.max(1.0)).collect()
        };
        let visits = totals(&mut records.visits.iter().filter(|_| has_visits));

        let mut measures = Vec::new();
        if has_visits {
            let values = per(&visits, &totals(&mut records.visit_days()));
            measures.push(Measure {
                view: View::Activity,
                column: "activity",
                noun: "visits",
                unit: "visits a day".into(),
                values,
            });
        }
        let lent = own_loans.iter().map(|own| own.len() as f64).collect();
        let (booked, online) = (totals(&mut records.bookings.iter()), totals(&mut records.eresources.iter()));
        for (view, [rate, plain], noun, totals) in [
            (View::Borrowing, ["loan_rate", "loans"], "loans", lent),
            (View::Facilities, ["facility_rate", "bookings"], "bookings", booked),
            (View::Eresources, ["eresource_rate", "eresource_uses"], "e-resource uses", online),
        ] {
            let (column, unit) =
                if has_visits { (rate, format!("{noun} a visit")) } else { (plain, noun.into()) };
            measures.push(Measure { view, column, noun, unit, values: per(&totals, &visits) });
        }
        measures
    }

    /// The views that the records give.
    pub fn views(&self) -> Vec<View> {
        let interests = (!self.interests.axes.components.is_empty()).then_some(View::Interests);
        self.measures.iter().map(|measure| measure.view).chain(interests).collect()
    }

    /// Those of `views` that the records give, for every reader.
    pub fn dataset(&self, records: &Records, views: &[View]) -> Dataset {
        let mut columns: Vec<(View, String, Vec<f64>)> = Vec::new();
        columns.extend(self.measures.iter().map(|one| (one.view, one.column.to_owned(), one.values.clone())));
        for (scores, number) in self.interests.scores().columns().into_iter().zip(1..) {
            columns.push((View::Interests, format!("interest_{number}"), scores.to_vec()));
        }
        columns.retain(|(view, ..)| views.contains(view));
        let mut named: IndexMap<String, Vec<String>> = IndexMap::new();
        columns
            .iter()
            .for_each(|(view, name, _)| named.entry(view.name().into()).or_default().push(name.clone()));
        let ids = records.readers.iter().map(|reader| &reader.id).collect();
        Dataset {
            values: Array2::from_shape_fn((records.readers.len(), columns.len()), |(row, at)| {
                columns[at].2[row]
            }),
            columns: columns.into_iter().map(|(_, name, _)| name).collect(),
            views: named,
            records: data::Records { ids: Some(ids), dropped: Vec::new() },
            ..Dataset::default()
        }
    }
}

/// How a dataset of views is clustered. Interests alone are compared as they are, by their angles:
/// whitening would make the weakest component count as much as the strongest.
pub fn method(dataset: &Dataset) -> (MultiviewKmeans, Scale) {
    if dataset.views.keys().eq([View::Interests.name()]) {
        (MultiviewKmeans { distance: ViewDistance::Euclidean, ..MultiviewKmeans::default() }, Scale::None)
    } else {
        (MultiviewKmeans::default(), Scale::Standard)
    }
}

pub fn table(name: &'static str, dataset: Dataset, is_main: bool) -> FeatureTable {
    let (algorithm, scale) = method(&dataset);
    let params = Params::from_iter([("distance".to_owned(), serde_json::json!(algorithm.distance))]);
    FeatureTable {
        params,
        scale,
        is_main,
        ..FeatureTable::new(name, dataset, "multiview-kmeans", K::By(Rule::Elbow))
    }
}
