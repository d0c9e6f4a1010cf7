//! Figures as plain data. A series keeps one colour throughout a page, by its name.

use serde::{Deserialize, Serialize};

use super::{Heading, Verdict};

/// One or more charts under one heading and one legend.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    /// Its name, title and caption.
    pub heading: Heading,
    /// The charts, in reading order.
    pub panels: Vec<Panel>,
}

/// One chart with its axes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Panel {
    /// What sets it apart from the figure's other panels. May be empty.
    pub title: String,
    /// The horizontal axis, or the axis of categories.
    pub x: Axis,
    /// The vertical axis, or the axis of values.
    pub y: Axis,
    /// What is drawn.
    pub chart: Chart,
    /// Reference values to draw with it.
    pub guides: Vec<Guide>,
}

impl Panel {
    /// An untitled panel with no guides.
    pub fn new(x: Axis, y: Axis, chart: Chart) -> Self {
        Self { title: String::new(), x, y, chart, guides: Vec::new() }
    }
}

/// An axis. Its range is fitted to the data and the guides.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Axis {
    /// Plain numbers, or categories, under this label.
    Plain(String),
    /// Whole numbers, such as k.
    Whole(String),
    /// Fractions, shown as percentages.
    Percent(String),
    /// Positive numbers on a logarithmic scale.
    Log(String),
    /// Minutes after midnight, shown as a time of day.
    Clock(String),
}

/// A reference line: a published value, the chance level, a chosen k.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Guide {
    /// What the legend calls it.
    pub label: String,
    /// Where it stands.
    pub value: f64,
    /// Whether `value` is on the x axis, not the y axis.
    pub on_x: bool,
    /// The series that it belongs to. It takes that colour, and spans only that bar or box.
    pub series: Option<String>,
    /// The position of the one group of bars in which it does so, if not in all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<usize>,
}

impl Guide {
    /// A line across the whole panel, at this `value` of the y axis.
    pub fn horizontal(label: impl Into<String>, value: f64) -> Self {
        Self { label: label.into(), value, on_x: false, series: None, group: None }
    }

    /// The same at a `value` of the x axis.
    pub fn vertical(label: impl Into<String>, value: f64) -> Self {
        Self { on_x: true, ..Self::horizontal(label, value) }
    }
}

/// A value, and how far off it may be.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Interval {
    /// The estimate.
    pub value: f64,
    /// The low and high ends of its band or error bar.
    pub range: Option<(f64, f64)>,
}

impl From<f64> for Interval {
    fn from(value: f64) -> Self {
        Self { value, range: None }
    }
}

/// The kinds of chart.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Chart {
    /// Curves, with bands where their points have ranges.
    Lines(Vec<Line>),
    /// Bars from zero, with error bars where they have ranges.
    Bars(Vec<BarGroup>),
    /// One box and whiskers a series.
    Boxes(Vec<Distribution>),
    /// Points.
    Scatter(Vec<PointSet>),
    /// A grid of values, coloured on a diverging scale if some are negative.
    HeatMap {
        /// The names of the rows, from the top.
        rows: Vec<String>,
        /// The names of the columns.
        columns: Vec<String>,
        /// The values, row by row.
        values: Vec<Vec<Option<f64>>>,
        /// What the colours measure.
        measure: String,
    },
    /// Mean ranks on the x axis, with a bar across each group that no test tells apart.
    CriticalDifference {
        /// Each series' name and mean rank.
        ranks: Vec<(String, f64)>,
        /// The members of each group, as positions in `ranks`.
        groups: Vec<Vec<usize>>,
    },
    /// A row for each claim, on a scale of its own.
    Strips(Vec<Strip>),
    /// A tree of merges.
    Dendrogram {
        /// The leaves' names. They are nodes `0..leaves.len()`.
        leaves: Vec<String>,
        /// The merges in order. Each makes the next node.
        merges: Vec<Merge>,
    },
}

/// A published value against our runs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Strip {
    /// The claim.
    pub name: String,
    /// Its verdict, unless its readings differ in that.
    pub verdict: Option<Verdict>,
    /// Where the claim lies.
    pub published: f64,
    /// Whether it says that ours is above that, and not at it.
    pub is_threshold: bool,
    /// Our figure under each reading, with its band.
    pub ours: Vec<Interval>,
    /// The published value in words.
    pub published_text: String,
    /// Ours in words.
    pub ours_text: String,
}

/// A named curve.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// The series.
    pub name: String,
    /// Its points as (x, y), in drawing order.
    pub points: Vec<(f64, Interval)>,
}

/// The bars of one category.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BarGroup {
    /// The category.
    pub name: String,
    /// Each series' name and height.
    pub bars: Vec<(String, Interval)>,
}

/// A named sample.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Distribution {
    /// The series.
    pub name: String,
    /// The sample, in any order.
    pub values: Vec<f64>,
}

/// Named points.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PointSet {
    /// The series.
    pub name: String,
    /// Its points as (x, y).
    pub points: Vec<(f64, f64)>,
}

/// Two nodes of a tree, joined.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Merge {
    /// One node.
    pub left: usize,
    /// The other.
    pub right: usize,
    /// The distance at which they join.
    pub height: f64,
}
