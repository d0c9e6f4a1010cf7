//! Published figures that no runs could give. Each check allows for the rounding of every figure in it.

use super::Stat;
use crate::stats::Published;

/// What a paper prints of one metric over one set of runs.
#[derive(Debug, Clone)]
pub struct RunSet {
    /// Each figure, with its statistic.
    pub figures: Vec<(Stat, Published)>,
    /// How many runs there are, if the paper says.
    pub runs: Option<usize>,
    /// The least and the greatest value that a run can have.
    pub range: (f64, f64),
    /// Which way the metric improves.
    pub higher_is_better: bool,
}

/// Why a figure cannot be right.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Impossibility {
    /// It is above this, the most that it can be.
    Above(f64),
    /// It is below this, the least that it can be.
    Below(f64),
    /// It is a best that is worse than this other figure, or a worst that is better.
    OutOfOrder(Stat),
    /// It is a deviation above this, the most that the other figures allow.
    TooWide(f64),
    /// It is a deviation below this, the least that the other figures allow.
    TooNarrow(f64),
}

impl RunSet {
    /// Why `published`, which is the `stat` of these runs, is impossible, if it is.
    pub fn rules_out(&self, stat: Stat, published: Published) -> Option<Impossibility> {
        let ((least, most), (low, high)) = (published.bounds(), self.range);
        match stat {
            Stat::Sd if most < 0.0 => Some(Impossibility::Below(0.0)),
            Stat::Sd if least > self.greatest_sd() => Some(Impossibility::TooWide(self.greatest_sd())),
            Stat::Sd => (most < self.least_sd()).then(|| Impossibility::TooNarrow(self.least_sd())),
            _ if least > high => Some(Impossibility::Above(high)),
            _ if most < low => Some(Impossibility::Below(low)),
            Stat::Mean | Stat::Median => None,
            Stat::Best | Stat::Worst => {
                let is_highest = stat == self.highest();
                let passes =
                    |(above, below): (f64, f64)| if is_highest { above > most } else { below < least };
                // If a best and a worst are the wrong way round, only the best is ruled out, so it counts once.
                let mut others =
                    [Stat::Mean, Stat::Median, Stat::Worst].into_iter().filter(|&other| other != stat);
                others.find(|&other| self.bounds(other).is_some_and(passes)).map(Impossibility::OutOfOrder)
            }
        }
    }

    fn highest(&self) -> Stat {
        if self.higher_is_better { Stat::Best } else { Stat::Worst }
    }

    fn lowest(&self) -> Stat {
        if self.higher_is_better { Stat::Worst } else { Stat::Best }
    }

    /// What a figure may have been before rounding. One outside the metric's range is no evidence on others.
    fn bounds(&self, stat: Stat) -> Option<(f64, f64)> {
        let (least, most) = self.figures.iter().find(|(own, _)| *own == stat)?.1.bounds();
        (least <= self.range.1 && most >= self.range.0).then_some((least, most))
    }

    /// The bounds of the lowest run, the mean and the highest, unless they are out of order.
    fn ordered_bounds(&self) -> [Option<(f64, f64)>; 3] {
        let [lowest, mean, highest] =
            [self.lowest(), Stat::Mean, self.highest()].map(|stat| self.bounds(stat));
        let descends =
            |a: Option<(f64, f64)>, b: Option<(f64, f64)>| a.zip(b).is_some_and(|(a, b)| a.0 > b.1);
        let is_out_of_order = descends(lowest, mean) || descends(mean, highest) || descends(lowest, highest);
        if is_out_of_order { [None; 3] } else { [lowest, mean, highest] }
    }

    /// The Bhatia–Davis bound: the variance is at most (highest − mean)(mean − lowest).
    fn greatest_sd(&self) -> f64 {
        let [lowest, mean, highest] = self.ordered_bounds();
        let (low, high) = (lowest.map_or(self.range.0, |it| it.0), highest.map_or(self.range.1, |it| it.1));
        if !(high - low).is_finite() {
            return f64::INFINITY;
        }
        let (least, most) = mean.unwrap_or((low, high));
        let mean = low.midpoint(high).clamp(least, most).clamp(low, high);
        // The paper may divide by one less than its runs, and has at least two.
        let runs = self.runs.unwrap_or(2).max(2) as f64;
        (high - mean).sqrt() * (mean - low).sqrt() * (runs / (runs - 1.0)).sqrt()
    }

    /// Samuelson's bound, that no run is over √(m − 1) deviations from the mean, and Nagy's, that the
    /// range is at most √(2m) deviations.
    fn least_sd(&self) -> f64 {
        let Some(runs) = self.runs.filter(|&runs| runs > 1).map(|runs| runs as f64) else { return 0.0 };
        let [lowest, mean, highest] = self.ordered_bounds();
        let rise = |a: Option<(f64, f64)>, b: Option<(f64, f64)>| a.zip(b).map_or(0.0, |(a, b)| b.0 - a.1);
        let from_mean = rise(lowest, mean).max(rise(mean, highest)) / (runs - 1.0).sqrt();
        from_mean.max(rise(lowest, highest) / (2.0 * runs).sqrt()).max(0.0)
    }
}
