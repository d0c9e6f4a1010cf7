//! A claim's keys → a checked [`Claim`].

use indexmap::IndexMap;

use super::place::At;
use super::spec::{ALPHA, CellSpec, ClaimSpec, Unit};
use super::{Experiment, Part, Selection};
use crate::stats::{Published, Stat, Test};
use crate::{Error, Result};

/// One thing that a paper says.
#[derive(Debug, Clone, PartialEq)]
pub struct Claim {
    /// Its name in the results.
    pub id: String,
    /// The position of its entry in the experiment's `claims`. A mean and its deviation share one.
    pub entry: usize,
    /// Where the paper makes it.
    pub source: Option<String>,
    /// The claim in the user's words.
    pub says: Option<String>,
    /// What it asserts.
    pub assertion: Assertion,
}

/// The kinds of claim.
#[derive(Debug, Clone, PartialEq)]
pub enum Assertion {
    /// A metric has some value.
    Score(Subject, Value),
    /// A cell of one of our tables has some value.
    Cell(CellSpec, Value),
    /// An algorithm beats others.
    Beats(Subject, Contest),
    /// Something that cannot be tested.
    Untestable {
        /// Why not.
        reason: String,
        /// Its value as printed, which need not be a number.
        value: Option<String>,
        /// The cell beside which that is shown.
        cell: Option<CellSpec>,
    },
}

/// The runs and metrics that a claim is about.
#[derive(Debug, Clone, PartialEq)]
pub struct Subject {
    /// The dataset. The planner names it if the claim does not.
    pub dataset: Option<String>,
    /// The algorithm, likewise.
    pub algorithm: Option<String>,
    /// The metric. Each of several is a reading.
    pub metrics: Vec<String>,
    /// Values that the grid points must have.
    pub at: IndexMap<String, String>,
    /// The part of the rows, if it is not the metric's usual one.
    pub part: Option<Part>,
}

/// A published figure, and how the paper came by it.
#[derive(Debug, Clone, PartialEq)]
pub struct Value {
    /// As printed.
    pub text: String,
    /// The number. It is a count or is per row if `unit` says so, and a percentage is a fraction.
    pub number: Published,
    /// The unit that the paper gives elsewhere than in the cell.
    pub unit: Option<Unit>,
    /// Which figure of its runs it is.
    pub stat: Stat,
    /// The metric that picks the best or worst run, if that is another.
    pub by: Option<String>,
    /// How many runs it rests on, if the paper says.
    pub runs: Option<usize>,
    /// Whether a deviation is printed with it, which shows that it is of several runs.
    pub has_deviation: bool,
    /// How far off is still the same result, in the units of `number`.
    pub tolerance: Option<f64>,
}

/// How a claim to beat others is tested.
#[derive(Debug, Clone, PartialEq)]
pub struct Contest {
    /// The algorithms that are said to lose.
    pub rivals: Vec<String>,
    /// The lead that is claimed.
    pub margin: Option<Margin>,
    /// The test, if the claim names one.
    pub test: Option<Test>,
    /// The level of the tests together.
    pub alpha: f64,
}

/// A lead that a paper claims.
#[derive(Debug, Clone, PartialEq)]
pub struct Margin {
    /// As printed.
    pub text: String,
    /// Its size. A percentage is a fraction.
    pub size: Published,
    /// Whether the claim has a `unit`. For a metric of at most 1, that puts the margin in percentage points.
    pub is_in_points: bool,
}

impl Claim {
    /// The claims of an experiment whose results are stored.
    pub fn all(experiment: &Experiment) -> Result<Vec<Self>> {
        Self::all_at(experiment, At::nowhere())
    }

    /// The same, with errors that point into the experiment's file.
    pub(super) fn all_at(experiment: &Experiment, at: At) -> Result<Vec<Self>> {
        let of_entry = |(entry, spec)| Self::of_entry(spec, entry, at.key("claims").item(entry));
        Ok(Error::collect(experiment.claims.iter().enumerate().map(of_entry))?.concat())
    }

    /// One claim, or two for a cell with a mean and its deviation.
    fn of_entry(spec: &ClaimSpec, entry: usize, at: At) -> Result<Vec<Self>> {
        refuse_misplaced_keys(spec, at)?;
        let subject = || Subject {
            dataset: spec.dataset.clone(),
            algorithm: spec.algorithm.clone(),
            metrics: spec.metric.to_vec(),
            at: spec.at.clone(),
            part: spec.part,
        };
        let of_value = |value| match &spec.cell {
            Some(cell) => Assertion::Cell(cell.clone(), value),
            None => Assertion::Score(subject(), value),
        };
        let assertions = match (&spec.untestable, &spec.value) {
            (Some(reason), value) => {
                vec![Assertion::Untestable {
                    reason: reason.clone(),
                    value: value.clone(),
                    cell: spec.cell.clone(),
                }]
            }
            (None, Some(cell)) => Value::all(cell, spec, at)?.into_iter().map(of_value).collect(),
            (None, None) => vec![Assertion::Beats(subject(), Contest::new(spec, at)?)],
        };
        let claim = |(assertion, suffix)| Self {
            id: spec.id_at(entry) + suffix,
            entry,
            source: spec.source.clone(),
            says: spec.says.clone().filter(|words| !words.trim().is_empty()),
            assertion,
        };
        Ok(assertions.into_iter().zip(["", "-sd"]).map(claim).collect())
    }

    /// The runs that it is about, unless it is about a cell or is untestable.
    pub fn subject(&self) -> Option<&Subject> {
        match &self.assertion {
            Assertion::Score(subject, _) | Assertion::Beats(subject, _) => Some(subject),
            _ => None,
        }
    }

    /// The figure to be judged, if there is one.
    pub fn value(&self) -> Option<&Value> {
        match &self.assertion {
            Assertion::Score(_, value) | Assertion::Cell(_, value) => Some(value),
            _ => None,
        }
    }

    /// What it is about and its figure, if it gives a metric's value.
    pub fn score(&self) -> Option<(&Subject, &Value)> {
        self.subject().zip(self.value())
    }

    /// The algorithms that it is said to beat.
    pub fn rivals(&self) -> &[String] {
        if let Assertion::Beats(_, contest) = &self.assertion { &contest.rivals } else { &[] }
    }
}

impl Subject {
    /// The cases, apart from any rivals.
    pub fn selection(&self) -> Selection<'_> {
        Selection { datasets: self.dataset.as_slice(), algorithms: self.algorithm.as_slice(), at: &self.at }
    }
}

impl Value {
    /// The numbers in one `cell` of a paper's table: one, or a mean and its standard deviation.
    fn all(cell: &str, spec: &ClaimSpec, at: At) -> Result<Vec<Self>> {
        let blame = |error| at.key("value").blame(error);
        let (figure, deviation) = Published::split(cell).map_err(blame)?;
        let stat = spec.stat.unwrap_or_default();
        if deviation.is_some() && !matches!(stat, Stat::Mean | Stat::Median) {
            return Err(blame(Error::new("a deviation goes only with a mean or a median")));
        }
        // A lone `%` applies to both numbers, so `0.89 ± 2%` would be 0.89%, though it may well mean 89%.
        let has_one_sign = cell.matches('%').count() == 1 && deviation.is_some() && spec.unit.is_none();
        if has_one_sign
            && figure.parse().is_ok_and(|mean: Published| mean.value != 0.0 && mean.value.abs() <= 0.01)
        {
            let error = Error::new(format!("the mean in `{cell}` may be a fraction or a percentage"));
            return Err(blame(error.help("write `%` after both numbers, or after neither")));
        }
        let is_misplaced = spec.by.is_some() && !matches!(stat, Stat::Best | Stat::Worst);
        at.refuse_keys(&[("by", is_misplaced)], "goes only with `stat: best` or `worst`")?;
        let tolerance = amount(spec.tolerance.as_deref(), at.key("tolerance"))?;
        let has_deviation = deviation.is_some();
        let value = |(text, stat, tolerance): (String, Stat, Option<Published>)| {
            let number = in_unit(text.parse().map_err(blame)?, spec.unit);
            if number.percent && matches!(spec.unit, Some(Unit::Count | Unit::PerRow)) {
                return Err(blame(
                    Error::new("a percentage is neither a count nor per row").help("drop `unit`"),
                ));
            }
            // A tolerance in percent is relative to the value, unless that is a percentage too.
            let tolerance = tolerance.map(|it| match it.percent && !number.percent {
                true => it.value * number.value.abs(),
                false => in_unit(it, spec.unit).value,
            });
            let (unit, by, runs) = (spec.unit, spec.by.clone(), spec.runs);
            Ok(Self { text, number, unit, stat, by, runs, has_deviation, tolerance })
        };
        // A tolerance that suits a mean would let any deviation pass.
        let deviation = deviation.map(|text| (text, Stat::Sd, None));
        [(figure, stat, tolerance)].into_iter().chain(deviation).map(value).collect()
    }

    /// As printed, with the unit that the paper gives elsewhere.
    pub fn shown(&self) -> String {
        Unit::after(&self.text, self.unit)
    }
}

impl Contest {
    fn new(spec: &ClaimSpec, at: At) -> Result<Self> {
        if matches!(spec.unit, Some(Unit::Count | Unit::PerRow)) {
            return Err(at.key("unit").blame(Error::new("with `beats`, the only `unit` is `percent`")));
        }
        let margin = amount(spec.margin.as_deref(), at.key("margin"))?.zip(spec.margin.as_ref());
        let margin = margin.map(|(size, text)| Margin {
            text: Unit::after(text, spec.unit),
            size: in_unit(size, spec.unit),
            is_in_points: spec.unit.is_some(),
        });
        Ok(Self { rivals: spec.beats.to_vec(), margin, test: spec.test, alpha: spec.alpha.unwrap_or(ALPHA) })
    }
}

fn in_unit(number: Published, unit: Option<Unit>) -> Published {
    if unit == Some(Unit::Percent) { number.as_percent() } else { number }
}

/// The size of a tolerance or a margin.
pub(super) fn amount(text: Option<&str>, at: At) -> Result<Option<Published>> {
    match text.map(str::parse::<Published>).transpose().map_err(|error| at.blame(error))? {
        Some(amount) if amount.value < 0.0 => {
            Err(at.blame(Error::new(format!("`{}` cannot be negative", at.name))))
        }
        amount => Ok(amount),
    }
}

fn refuse_misplaced_keys(spec: &ClaimSpec, at: At) -> Result<()> {
    if !(spec.down.is_empty() && spec.across.is_empty()) {
        return Err(at.blame(Error::new("`down` and `across` go only with `values`")));
    }
    if spec.cell.is_some() {
        let picks_runs = [
            ("dataset", spec.dataset.is_some()),
            ("algorithm", spec.algorithm.is_some()),
            ("metric", !spec.metric.is_empty()),
            ("where", !spec.at.is_empty()),
            ("part", spec.part.is_some()),
            ("beats", !spec.beats.is_empty()),
            ("by", spec.by.is_some()),
        ];
        at.refuse_keys(&picks_runs, "does not go with `cell`")?;
    }
    let of_beats =
        [("margin", spec.margin.is_some()), ("test", spec.test.is_some()), ("alpha", spec.alpha.is_some())];
    let of_value = [
        ("runs", spec.runs.is_some()),
        ("stat", spec.stat.is_some()),
        ("by", spec.by.is_some()),
        ("tolerance", spec.tolerance.is_some()),
    ];
    let one_kind = "a claim needs exactly one of `value`, `beats` and `untestable`";
    match (spec.value.is_some(), !spec.beats.is_empty()) {
        _ if spec.untestable.is_some() => return Ok(()),
        (true, false) => at.refuse_keys(&of_beats, "goes only with `beats`")?,
        (false, true) => at.refuse_keys(&of_value, "goes only with `value`")?,
        _ => return Err(at.blame(Error::new(one_kind))),
    }
    if spec.metric.is_empty() && spec.cell.is_none() {
        return Err(at.blame(Error::new("`metric` is missing here")));
    }
    Ok(())
}
