//! Reads a questionnaire, and works out which of its columns are items.

use std::path::PathBuf;

use ndarray::{Array2, ArrayView1, Axis};

use super::Survey;
use crate::catalog::FilePath;
use crate::data::fitted_columns;
use crate::input::{self, Cells, Format, Table, Wanted};
use crate::numeric::quantile;
use crate::studies::{Field, mentions};
use crate::{Error, Result};

const ID: Field = Field::new(
    "id",
    &["id", "respondent", "respondent_id", "response_id", "student_id", "学号", "编号", "序号"],
);
#[rustfmt::skip]
const SPENDING: Field = Field::new("spending", &[
    "monthly_spending", "total_spending", "monthly_consumption", "total_consumption", "月消费", "月消费额", "月消费总额",
    "月总消费", "月支出", "总消费",
]);
const INCOME: Field = Field::new(
    "income",
    &["household_income", "family_income", "monthly_income", "家庭收入", "家庭月收入", "月收入", "收入"],
);
const ONLINE_WORDS: [&str; 9] =
    ["online", "singles day", "singles_day", "singles' day", "网购", "网上", "线上", "双十一", "双11"];

/// A scale of more grades than 0 to 10 is taken for a quantity.
const MOST_GRADES: f64 = 11.0;
/// The most items allowed, because the report has a correlation for each pair.
const MOST_ITEMS: usize = 500;

/// A questionnaire's rows. A blank is NaN.
pub struct Answers {
    pub path: PathBuf,
    pub ids: Option<Cells>,
    pub names: Vec<String>,
    /// Rows × items.
    pub items: Array2<f64>,
    /// The positions of the items that measure online spending.
    pub online: Vec<usize>,
    /// For each item, its lowest and highest grade, if it is graded.
    pub grades: Vec<Option<[f64; 2]>>,
    pub spending: Option<Vec<f64>>,
    pub income: Option<Vec<f64>>,
    pub notes: Vec<String>,
}

impl Answers {
    /// The items are those that a model was `fitted` to, if there is one.
    pub fn read(FilePath(path): &FilePath, study: &Survey, fitted: Option<&[String]>) -> Result<Self> {
        Field::check_keys(&[ID, SPENDING, INCOME], &study.columns)?;
        if let Some([low, high]) = study.grades.filter(|[low, high]| low >= high) {
            return Err(
                Error::new(format!("`grades` runs from {low} to {high}")).help("write it like `[1, 4]`")
            );
        }
        let table = input::read(path, &Format { expect_chinese: true, ..study.format.clone() })?;
        let find = |field: Field| field.find(&table, &study.columns);
        let (id, spending, income) = (find(ID)?, find(SPENDING)?, find(INCOME)?);
        let columns = match (fitted, &study.items[..]) {
            (Some(items), _) => fitted_columns(&table, items)?,
            (None, []) => evident_items(&table, &[id, spending, income], study)?,
            (None, named) => positions(&table, named)?,
        };
        if !(2..=MOST_ITEMS).contains(&columns.len()) {
            return Err(Error::new(format!(
                "the study takes 2 to {MOST_ITEMS} items, and found {}",
                columns.len()
            ))
            .in_file(path)
            .help("write each answer as its grade, such as 1 to 4, or name the columns under `items`"));
        }
        let items = table.take(Wanted { numbers: &columns, ..Wanted::default() })?.numbers;
        let scale = study.grades.or_else(|| usual_scale(&items));
        let grades = |item| scale.filter(|&scale| study.grades.is_some() || is_graded(item, scale));

        let mut notes = table.notes().to_vec();
        let is_used =
            |column: &usize| columns.contains(column) || [id, spending, income].contains(&Some(*column));
        let unused = (0..table.names().len()).filter(|column| !is_used(column));
        let unused: Vec<&str> = unused.map(|column| table.names()[column].as_str()).collect();
        if fitted.is_none() && study.items.is_empty() && !unused.is_empty() {
            notes.push(format!("Left out, as not graded items: `{}`.", unused.join("`, `")));
        }
        let amounts = |column: Option<usize>| column.map(|column| table.numbers(column)).transpose();
        Ok(Self {
            path: path.clone(),
            ids: id.map(|id| table.cells(id)),
            names: columns.iter().map(|&column| table.names()[column].clone()).collect(),
            online: online_items(&table, &columns, study)?,
            grades: items.columns().into_iter().map(grades).collect(),
            items,
            spending: amounts(spending)?,
            income: amounts(income)?,
            notes,
        })
    }

    /// A row's identifier, or its number from 1.
    pub fn id(&self, row: usize) -> String {
        self.ids.as_ref().map_or_else(|| (row + 1).to_string(), |ids| ids[row].to_owned())
    }

    /// The same questionnaire with only these `rows`, which keep their identifiers.
    pub fn select(self, rows: &[usize]) -> Self {
        let select = |all: &Vec<f64>| rows.iter().map(|&row| all[row]).collect();
        Self {
            ids: Some(rows.iter().map(|&row| self.id(row)).collect()),
            items: self.items.select(Axis(0), rows).as_standard_layout().into_owned(),
            spending: self.spending.as_ref().map(select),
            income: self.income.as_ref().map(select),
            ..self
        }
    }
}

fn positions(table: &Table, names: &[String]) -> Result<Vec<usize>> {
    let columns =
        names.iter().map(|name| table.column(name)).collect::<Result<indexmap::IndexSet<usize>>>()?;
    Ok(columns.into_iter().collect())
}

/// The columns that mostly hold numbers. If most of those share a scale, the rest, such as age, are left out.
fn evident_items(table: &Table, taken: &[Option<usize>], study: &Survey) -> Result<Vec<usize>> {
    let is_free =
        |&column: &usize| !taken.contains(&Some(column)) && (table.is_named(column) || !table.has_header());
    let free = (0..table.names().len()).filter(is_free);
    let free: Vec<usize> = free.filter(|&column| !is_background(&table.names()[column])).collect();
    let read = table.take_leniently(Wanted { numbers: &free, ..Wanted::default() })?;
    let numeric: Vec<usize> =
        (0..free.len()).filter(|&at| 2 * read.tallies[at].values > table.rows()).collect();
    let values = read.numbers.select(Axis(1), &numeric);
    let scale = study.grades.or_else(|| usual_scale(&values));
    let kept = numeric
        .iter()
        .zip(values.columns())
        .filter(|&(_, item)| scale.is_none_or(|scale| is_graded(item, scale)));
    Ok(kept.map(|(&at, _)| free[at]).collect())
}

/// Whether a question asks who the respondent is. Its answers are often codes that look like grades.
fn is_background(name: &str) -> bool {
    // These must match the whole name, since "Snacks after class" and "Travel this year" are items.
    const WHOLE: [&str; 8] = ["year", "class", "grade", "degree", "level", "school", "college", "campus"];
    #[rustfmt::skip]
    const ENDINGS: [&str; 22] = [
        " sex", " gender", " age", " major", " faculty", " department", " ethnicity", " hometown", " year of study",
        " study year", " academic year", " age group", "性别", "年龄", "年级", "专业", "班级", "学院", "学历", "民族", "户籍", "生源地",
    ];
    let name = name.to_lowercase();
    let words: Vec<&str> = name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let name = format!(" {}", words.join(" "));
    WHOLE.contains(&name.trim()) || ENDINGS.iter().any(|ending| name.trim_end_matches('是').ends_with(ending))
}

/// Infers the rating scale: the ends of the unbroken run of whole numbers around the median answer, if most
/// columns keep to it. Only columns of small values are counted, so that a row number or an age cannot
/// lengthen the run.
fn usual_scale(items: &Array2<f64>) -> Option<[f64; 2]> {
    let mut answers = Vec::new();
    for item in items.columns() {
        let mut given: Vec<f64> = item.iter().copied().filter(|value| value.fract() == 0.0).collect();
        if !given.is_empty() && quantile(&mut given, 0.75) < MOST_GRADES {
            answers.extend(given);
        }
    }
    let middle = (!answers.is_empty()).then(|| quantile(&mut answers, 0.5))?;
    answers.sort_unstable_by(f64::total_cmp);
    answers.dedup();
    let run = answers.chunk_by(|a, b| b - a <= 1.0).find(|run| run[run.len() - 1] >= middle)?;
    let scale = [run[0], run[run.len() - 1]];
    let graded = items.columns().into_iter().filter(|&item| is_graded(item, scale)).count();
    (run.len() > 1 && 2 * graded > items.ncols()).then_some(scale)
}

/// Whether at least three in four of an item's answers are on the scale.
fn is_graded(item: ArrayView1<f64>, [low, high]: [f64; 2]) -> bool {
    let on_scale = item.iter().filter(|value| (low..=high).contains(value)).count();
    4 * on_scale >= 3 * item.iter().filter(|value| !value.is_nan()).count()
}

fn online_items(table: &Table, items: &[usize], study: &Survey) -> Result<Vec<usize>> {
    if study.online.is_empty() {
        return Ok((0..items.len())
            .filter(|&at| mentions(&table.names()[items[at]], &ONLINE_WORDS))
            .collect());
    }
    let item = |column: usize| {
        let fault =
            || Error::new(format!("`{}` is under `online`, but is not an item", table.names()[column]));
        items.iter().position(|&item| item == column).ok_or_else(|| fault().help("name it under `items` too"))
    };
    positions(table, &study.online)?.into_iter().map(item).collect()
}
