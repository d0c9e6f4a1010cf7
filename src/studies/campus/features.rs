//! The paper's three models: what each says of one student, and the tables of all of them.

use ndarray::Array2;

use super::export::Record;
use super::meals::{Meal, MealTotals, follows};
use super::money::Money;
use super::settings::{Campus, Frequency, Surplus};
use crate::data::{Dataset, Records, Truth};
use crate::structure::K;
use crate::studies::FeatureTable;

/// One card's totals over all the records.
#[derive(Debug, Clone, Copy)]
pub struct Account {
    mean_balance: f64,
    last_balance: f64,
    purchases: usize,
    visits: usize,
    canteen: Money,
    other: Money,
    deposited: Money,
    pub meals: MealTotals,
}

impl Account {
    /// Sums up `purchases`, which are in order of time, unless there are none.
    pub fn new(purchases: &[Record], meals: &[Meal], deposited: Money, settings: &Campus) -> Option<Self> {
        // The last purchase is found by the card's counter, not by time, since an offline terminal reports
        // late.
        let last = purchases.iter().max_by(|a, b| a.counter.total_cmp(&b.counter))?;
        let balances: Money = purchases.iter().map(|purchase| purchase.balance).collect();
        let spent = |in_canteen: bool| {
            let there = purchases.iter().filter(|purchase| purchase.canteen.is_some() == in_canteen);
            there.map(|purchase| purchase.amount).collect()
        };
        let mut totals = MealTotals::default();
        meals.iter().for_each(|meal| totals.add(meal));
        Some(Self {
            mean_balance: balances.over(purchases.len() as f64),
            last_balance: last.balance,
            purchases: purchases.len(),
            visits: purchases.chunk_by(|a, b| follows(a.time, b.time, settings)).count(),
            canteen: spent(true),
            other: spent(false),
            deposited,
            meals: totals,
        })
    }

    pub fn spent(&self) -> Money {
        let mut spent = self.canteen;
        spent += self.other;
        spent
    }

    /// Deposit, frequency and monetary value: the RFM model, with the mean balance in place of recency.
    fn dfm(&self, months: f64, settings: &Campus) -> [f64; 3] {
        let frequency = match settings.frequency {
            Frequency::Purchases => self.purchases,
            Frequency::Visits => self.visits,
        };
        [self.mean_balance, frequency as f64 / months, self.spent().over(months)]
    }

    fn living(&self, months: f64, settings: &Campus) -> [f64; 3] {
        let surplus = match settings.surplus {
            Surplus::LastBalance => self.last_balance,
            Surplus::Deposited => self.deposited.over(months),
        };
        [self.canteen.over(months), self.other.over(months), surplus]
    }

    fn meals(&self, months: f64) -> [f64; 4] {
        let price = |kind| self.meals.price(kind).unwrap_or(0.0);
        [price(0), price(1), price(2), self.meals.counts.iter().sum::<usize>() as f64 / months]
    }
}

/// The students with a purchase, in the order of every table's rows.
pub struct Rows<'a> {
    pub ids: Vec<String>,
    pub accounts: Vec<&'a Account>,
    pub truth: Option<Truth>,
}

impl Rows<'_> {
    pub fn tables(&self, months: f64, settings: &Campus) -> Vec<FeatureTable> {
        let k = settings.k;
        vec![
            self.table("dfm", ["deposit", "frequency", "monetary"], k.dfm, |it| it.dfm(months, settings)),
            self.table("living", ["canteen", "other", "surplus"], k.living, |it| it.living(months, settings)),
            self.table("meals", ["breakfast", "lunch", "dinner", "meals"], k.meals, |it| it.meals(months)),
        ]
    }

    fn table<const N: usize>(
        &self,
        name: &'static str,
        columns: [&str; N],
        k: K,
        features: impl Fn(&Account) -> [f64; N],
    ) -> FeatureTable {
        let dataset = Dataset {
            columns: columns.map(str::to_owned).into(),
            values: Array2::from(Vec::from_iter(self.accounts.iter().copied().map(features))),
            truths: self.truth.iter().cloned().collect(),
            records: Records { ids: Some(self.ids.iter().collect()), dropped: Vec::new() },
            ..Dataset::default()
        };
        FeatureTable::new(name, dataset, "ffa-kmeans", k)
    }
}
