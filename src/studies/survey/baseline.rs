//! The paper's baseline: a regression of spending on the first three principal components of the items.

use ndarray::s;

use super::answers::Answers;
use crate::data::Scale;
use crate::exhibit::{Axis, Cell, Chart, Figure, Heading, Panel, PointSet, Section, Table, format_share};
use crate::numeric::{LinearMap, Points, column_means, covariance, symmetric_eigen};
use crate::stats::Summary;
use crate::studies::FEWEST_SHOWN;

const COMPONENTS: usize = 3;
const MOST_POINTS: usize = 100;

struct Regression {
    intercept: f64,
    slopes: Vec<f64>,
    r_squared: f64,
    /// Each row's fitted and stated spending.
    points: Vec<(f64, f64)>,
}

impl Regression {
    /// The components are uncorrelated, so each slope is that of a regression on one of them.
    /// There is none if spending does not vary, or if there are too few rows to leave a residual.
    fn fit(items: Points, spending: &[f64]) -> Option<Self> {
        let all = Summary::of(spending).filter(|all| all.n > COMPONENTS + 1 && all.min < all.max)?;
        let mut scaled = items.view().to_owned();
        Scale::Standard.fit(items)?.apply(&mut scaled);
        let (scaled, center) = (Points::of(&scaled), column_means(Points::of(&scaled)));
        let (variances, directions) = symmetric_eigen(&covariance(scaled, &center));
        let rank = variances.iter().take(COMPONENTS).filter(|&&variance| variance > 1e-9).count();
        let leading = (rank > 0).then(|| directions.slice(s![.., ..rank]).to_owned())?;
        let scores = LinearMap::new(center, leading).apply(scaled);

        let (mut slopes, mut fitted) = (Vec::new(), vec![all.mean; all.n]);
        for scores in scores.columns() {
            let along: f64 =
                scores.iter().zip(spending).map(|(score, spent)| score * (spent - all.mean)).sum();
            let slope = along / scores.iter().map(|score| score * score).sum::<f64>();
            fitted.iter_mut().zip(scores).for_each(|(fitted, score)| *fitted += slope * score);
            slopes.push(slope);
        }
        let squares =
            |values: &[f64]| values.iter().map(|value| (value - all.mean) * (value - all.mean)).sum::<f64>();
        let r_squared = squares(&fitted) / squares(spending);
        let points = fitted.into_iter().zip(spending.iter().copied()).collect();
        Some(Self { intercept: all.mean, slopes, r_squared, points })
    }

    fn table(&self) -> Table {
        let slopes = self.slopes.iter().zip(1..);
        let slopes = slopes
            .map(|(&slope, number): (&f64, u8)| vec![format!("Component {number}").into(), slope.into()]);
        let rows = std::iter::once(vec!["Intercept".into(), self.intercept.into()]).chain(slopes).chain([
            vec!["R²".into(), Cell::Share(self.r_squared)],
            vec!["Answers".into(), self.points.len().into()],
        ]);
        let caption = "Spending fitted to the leading principal components of the standardised items. \
                       R² is measured on the answers that were fitted.";
        Table::new(
            Heading::new("regression", "The PCA-regression baseline", caption),
            ["Term", "Value"],
            rows,
        )
    }

    /// Plots stated and fitted spending. Real respondents are averaged in bands, so that none can be
    /// identified.
    fn figure(mut self, is_synthetic: bool) -> Figure {
        self.points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (count, fewest) = (self.points.len(), if is_synthetic { 1 } else { FEWEST_SHOWN });
        let bands = (count / fewest).clamp(1, MOST_POINTS);
        let mean = |band: usize| {
            let points = &self.points[band * count / bands..(band + 1) * count / bands];
            let (fitted, stated) =
                points.iter().fold((0.0, 0.0), |sum, point| (sum.0 + point.0, sum.1 + point.1));
            (fitted / points.len() as f64, stated / points.len() as f64)
        };
        let means: Vec<(f64, f64)> = (0..bands).map(mean).collect();
        let series = |name: &str, value: fn(&(f64, f64)) -> f64| PointSet {
            name: name.into(),
            points: means.iter().enumerate().map(|(rank, point)| (rank as f64 + 1.0, value(point))).collect(),
        };
        let chart =
            Chart::Scatter(vec![series("Stated", |point| point.1), series("Fitted", |point| point.0)]);
        let (unit, caption) = match count / bands {
            _ if count == bands => {
                ("Respondents", "Each respondent's spending, as stated and as fitted.".to_owned())
            }
            size => (
                "Bands",
                format!("Mean spending in bands of {size} or more respondents, as stated and as fitted."),
            ),
        };
        let x = Axis::Whole(format!("{unit}, in order of fitted spending"));
        let panels = vec![Panel::new(x, Axis::Plain("Spending".into()), chart)];
        Figure {
            heading: Heading::new("regression-fit", "Spending as the baseline fits it", caption),
            panels,
        }
    }
}

pub fn section(answers: &Answers, is_synthetic: bool) -> Option<Section> {
    let stated = answers.spending.as_ref()?.iter().enumerate().filter(|(_, spent)| !spent.is_nan());
    let (rows, spending): (Vec<usize>, Vec<f64>) = stated.unzip();
    let fit = Regression::fit(Points::of(&Points::of(&answers.items).select(&rows)), &spending)?;
    let text =
        format!("The baseline accounts for {} of the variance in spending.", format_share(fit.r_squared));
    let exhibits = vec![fit.table().into(), fit.figure(is_synthetic).into()];
    Some(Section::new("Baseline", vec![text], exhibits))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(serde::Deserialize)]
    struct Case {
        items: Vec<Vec<f64>>,
        spending: Vec<f64>,
        intercept: f64,
        slopes: [f64; 3],
        r_squared: f64,
    }

    #[test]
    fn the_fit_is_that_of_scikit_learn() {
        let mut fixture: serde_json::Value =
            serde_json::from_str(include_str!("../../../tests/fixtures/studies.json")).unwrap();
        let [case]: [Case; 1] = serde_json::from_value(fixture["regression"].take()).unwrap();
        let fit =
            Regression::fit(Points::new(&case.items.concat(), case.items[0].len()), &case.spending).unwrap();
        let ours = [fit.intercept, fit.r_squared, fit.slopes[0], fit.slopes[1], fit.slopes[2]];
        for (ours, theirs) in
            ours.into_iter().zip([case.intercept, case.r_squared].into_iter().chain(case.slopes))
        {
            assert!((ours - theirs).abs() < 1e-9, "{ours} is not {theirs}");
        }
    }

    #[test]
    fn there_is_no_fit_where_nothing_varies() {
        let rising = [1.0, 2.0, 3.0, 4.0, 5.0];
        assert!(Regression::fit(Points::new(&rising, 1), &[7.0; 5]).is_none());
        assert!(Regression::fit(Points::new(&[2.0; 5], 1), &rising).is_none());
    }
}
