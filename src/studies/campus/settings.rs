//! What a user may set in the campus study.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::calendar::{Calendar, Hours};
use super::generator::CampusRecords;
use crate::catalog::{Auto, FilePath, OneOrMany};
use crate::input::Format;
use crate::structure::{K, Rule};
use crate::studies::ColumnMap;

/// Campus card records: cleaning, meals by canteen and hour, and three models of how students spend.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Campus {
    /// The card records. Several exports may overlap. With none, the records are generated.
    pub transactions: OneOrMany<FilePath>,
    /// The student table. Cards that it lacks are left out; without it, every card is a student.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub students: Option<FilePath>,
    /// Columns with unusual names, by key: `card`, `time`, `date`, `amount`, `balance`, `type`, `place`,
    /// `counter` and `deposit` in the records; `student_card`, `sex` and `major` in the student table.
    pub columns: ColumnMap,
    /// How the files are written, where they leave it open.
    pub format: Format,
    /// The types of record that are purchases, in any case. With an empty list, every record is one.
    pub purchase_types: OneOrMany<String>,
    /// Leave out purchases whose running counter is above this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_counter: Option<u32>,
    /// A canteen is a place whose name holds one of these words, in any case.
    pub canteens: OneOrMany<String>,
    /// What the exhibits call a canteen, by its name in the records. Equal names are counted together.
    pub canteen_names: IndexMap<String, String>,
    /// Whose meals the canteen tables, curves and correlations count.
    pub diners: Diners,
    /// A canteen swipe less than this many seconds after the one before joins its meal.
    pub meal_gap: u32,
    /// When the campus opens, and when meals are served.
    pub hours: Hours,
    /// Holidays and make-up workdays. The default is those of April 2019 in China, the paper's month.
    pub calendar: Calendar,
    /// How many months the totals are divided by. `auto` takes the time that the purchases cover.
    pub months: Auto<f64>,
    /// What `frequency` counts in the `dfm` table.
    pub frequency: Frequency,
    /// What `surplus` is in the `living` table.
    pub surplus: Surplus,
    /// The number of groups in each table.
    pub k: GroupCounts,
    /// Break the groups down by `sex`, `major` or any other column of the student table.
    pub profile_by: OneOrMany<String>,
    /// The generator's parameters, used when there are no `transactions`.
    pub generate: CampusRecords,
}

impl Default for Campus {
    fn default() -> Self {
        let words = |words: &[&str]| OneOrMany::Many(words.iter().map(|&word| word.to_owned()).collect());
        Self {
            transactions: OneOrMany::default(),
            students: None,
            columns: ColumnMap::new(),
            format: Format::default(),
            purchase_types: words(&["消费", "消費", "purchase", "spend", "spending", "consumption"]),
            max_counter: None,
            canteens: words(&["食堂", "canteen"]),
            canteen_names: IndexMap::new(),
            diners: Diners::default(),
            meal_gap: 600,
            hours: Hours::default(),
            calendar: Calendar::default(),
            months: Auto::Auto,
            frequency: Frequency::default(),
            surplus: Surplus::default(),
            k: GroupCounts::default(),
            profile_by: OneOrMany::default(),
            generate: CampusRecords::default(),
        }
    }
}

/// Whose meals the canteen statistics count.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Diners {
    /// Those in the student table.
    #[default]
    Students,
    /// Every card, as the paper's counts imply.
    AllCards,
}

/// The readings of "frequency of consumption".
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Frequency {
    /// Every purchase.
    #[default]
    Purchases,
    /// Visits: a purchase less than `meal_gap` after the one before, at any place, joins its visit.
    Visits,
}

/// The readings of "surplus".
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Surplus {
    /// The balance after the last purchase.
    #[default]
    LastBalance,
    /// The amount paid into the card in a month.
    Deposited,
}

/// The number of groups in each table. A rule may choose it, by default the paper's `elbow`.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct GroupCounts {
    /// Of balance, purchases and spending.
    pub dfm: K,
    /// Of canteen spending, other spending and surplus.
    pub living: K,
    /// Of the prices and number of meals.
    pub meals: K,
}

impl Default for GroupCounts {
    fn default() -> Self {
        let elbow = K::By(Rule::Elbow);
        Self { dfm: elbow, living: elbow, meals: elbow }
    }
}
