//! The survey paper's system: a questionnaire on spending → screening → groups → early warnings.

mod answers;
mod baseline;
mod cohort;
mod correlations;
mod generator;
mod screening;
mod warnings;

#[cfg(test)]
mod tests;

use generator::SurveyRecords;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Cohort, ColumnMap, Scratch, Study, read_fitted};
use crate::catalog::{FilePath, OneOrMany};
use crate::data::Dataset;
use crate::input::Format;
use crate::numeric::Seed;
use crate::{Error, Result};
use answers::Answers;
use cohort::Respondents;

/// Groups and early warnings from a graded questionnaire on spending.
///
/// With no file, the answers are generated.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Survey {
    /// The answers: a row for each respondent, with the items as numbers, and perhaps id, spending and income.
    pub answers: Option<FilePath>,
    /// The columns of `id`, `spending` and `income`, where their names are unusual.
    pub columns: ColumnMap,
    /// How the file is written, where it leaves that open.
    pub format: Format,
    /// The items to group by. By default, the columns that are graded on the questionnaire's scale.
    pub items: OneOrMany<String>,
    /// The items that measure online spending. By default, those whose names say so.
    pub online: OneOrMany<String>,
    /// The lowest and highest grade. By default, the unbroken run of whole numbers that the answers use.
    pub grades: Option<[f64; 2]>,
    /// The share of respondents to tag as extreme for each warning. The paper tags 3 of 83.
    #[schemars(range(min = 0, max = 0.3))]
    pub tag_share: f64,
    /// The generator's parameters, for when no file is named.
    pub generate: SurveyRecords,
}

impl Default for Survey {
    fn default() -> Self {
        Self {
            answers: None,
            columns: ColumnMap::new(),
            format: Format::default(),
            items: OneOrMany::default(),
            online: OneOrMany::default(),
            grades: None,
            tag_share: 0.036,
            generate: SurveyRecords::default(),
        }
    }
}

impl Study for Survey {
    fn generate(&self, seed: Seed) -> Result<Vec<(String, Vec<u8>)>> {
        Ok(self.generate.simulate(seed)?.0)
    }

    fn load(&self, seed: Seed) -> Result<Box<dyn Cohort>> {
        if let Some(file) = &self.answers {
            return Ok(Box::new(Respondents::new(Answers::read(file, self, None)?, self, None)?));
        }
        let (files, truth) = self.generate.simulate(seed)?;
        let scratch = Scratch::new(&files)?;
        let answers = Answers::read(&scratch.file("answers.csv"), self, None)?;
        Ok(Box::new(Respondents::new(answers, self, Some(truth))?))
    }

    fn table_as_fitted(&self, _: &str, fitted: &serde_json::Value) -> Result<Dataset> {
        let file = self.answers.as_ref().ok_or_else(|| Error::new("there are no `answers`"))?;
        let fitted: cohort::Fitted = read_fitted(fitted)?;
        // The items on online spending only lead to warnings, and a number may now be another column's.
        let study = Self { online: OneOrMany::default(), ..self.clone() };
        Ok(fitted.table(Answers::read(file, &study, Some(&fitted.items))?))
    }
}
