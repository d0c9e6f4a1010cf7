//! Clustering by an ant colony with genetic crossover.

mod ants;

use ndarray::Array2;
use rand::RngExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::ants::Ants;
use super::kmeans::Lloyd;
use super::{Algorithm, Context, Kmeans, Model, linear_memory};
use crate::numeric::{ClusterSums, Points, Rng, ascending};
use crate::{Error, Result};

/// How many of an iteration's best ants breed.
const PARENTS: usize = 10;
/// The size of the elite: the best partitions so far, which alone lay pheromone.
const ELITE: usize = 2;
/// Evaporation stops at this, so that a row's weights never all reach zero.
const LEAST_PHEROMONE: f64 = 1e-100;

/// An ant colony that searches for the assignment with the least SSE.
///
/// A table holds pheromone for each row and cluster. In each iteration every ant draws a cluster for
/// every row in proportion to it. The best ten ants are crossed in pairs at two points, and their
/// children mutated. The pheromone then evaporates, and the best two assignments so far each lay an
/// amount in proportion to 1/SSE.
///
/// The objective, the crossover, 100 ants and 3,000 iterations are Zhao and Cao's (see `kpag`). The rest is our
/// choice, and so is `refine`: the colony improves a few rows at a time, which is too slow beyond a few
/// hundred rows. `colony_sse` is the SSE before refining, and a note says how many rows that moved.
/// Held-out rows go to the nearest centre.
///
/// Cost: O(ants·n·k·d) an iteration, and 8·ants·n bytes of memory.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AntColony {
    /// The assignments drawn in each iteration.
    #[schemars(range(min = 2, max = 100_000))]
    pub ants: usize,
    /// The number of iterations.
    #[schemars(range(min = 1))]
    pub max_iter: usize,
    /// The share of the pheromone that is lost in each iteration.
    #[schemars(range(min = 0, max = 1))]
    pub evaporation: f64,
    /// The chance that a child moves a row to another cluster.
    #[schemars(range(min = 0, max = 1))]
    pub mutation: f64,
    /// Whether Lloyd's iterations finish the best assignment. Zhao and Cao have none.
    pub refine: bool,
}

impl Default for AntColony {
    fn default() -> Self {
        Self { ants: 100, max_iter: 3000, evaporation: 0.1, mutation: 0.01, refine: true }
    }
}

/// One ant's solution: a label for each row.
struct Partition {
    labels: Vec<i32>,
    sse: f64,
}

impl AntColony {
    fn search(&self, points: Points, context: &mut Context) -> Result<Partition> {
        let mut ants = Ants::new(points, context.k, self.ants, &mut context.rng);
        if !(ants.total_scatter() * points.len() as f64).is_finite() {
            return Err(Error::too_large_to_square());
        }
        let mut pheromone = Array2::ones((points.len(), context.k));
        let mut elite = Vec::new();
        for _ in 0..self.max_iter {
            context.deadline.check()?;
            ants.draw(Points::of(&pheromone));
            let ranking = evaluate(&ants, self.ants, &mut elite, context);
            let children = self.breed(&mut ants, &ranking, context);
            evaluate(&ants, children, &mut elite, context);
            self.update_pheromone(&mut pheromone, &elite, ants.total_scatter());
            context.observe(|| &elite[0].labels);
        }
        Ok(elite.swap_remove(0))
    }

    /// Two-point crossover and mutation of the best ants. The children overwrite the first ants, and their
    /// number is returned.
    fn breed(&self, ants: &mut Ants, ranking: &[usize], context: &mut Context) -> usize {
        let mut children: Vec<Vec<i32>> = ranking.iter().take(PARENTS).map(|&ant| ants.labels(ant)).collect();
        for [first, second] in children.as_chunks_mut().0 {
            let [a, b] = [(); 2].map(|()| context.rng.random_range(0..=first.len()));
            first[a.min(b)..a.max(b)].swap_with_slice(&mut second[a.min(b)..a.max(b)]);
        }
        for (ant, child) in children.iter_mut().enumerate() {
            self.mutate(child, context.k as i32, &mut context.rng);
            ants.set_labels(ant, child);
        }
        children.len()
    }

    fn mutate(&self, labels: &mut [i32], k: i32, rng: &mut Rng) {
        if k == 1 || self.mutation == 0.0 {
            return;
        }
        // The gaps between mutations are geometric, which saves a draw for every row.
        let rate = libm::log1p(-self.mutation);
        let mut rest = labels.iter_mut();
        while let Some(label) = rest.nth((libm::log(1.0 - rng.random::<f64>()) / rate) as usize) {
            *label = (*label + rng.random_range(1..k)) % k;
        }
    }

    fn update_pheromone(&self, pheromone: &mut Array2<f64>, elite: &[Partition], total_scatter: f64) {
        pheromone.mapv_inplace(|trail| (trail * (1.0 - self.evaporation)).max(LEAST_PHEROMONE));
        for Partition { labels, sse } in elite {
            // As a share of the total scatter, the SSE does not depend on the data's units.
            let amount = if *sse > 0.0 { total_scatter / sse } else { 1.0 };
            for (row, &label) in labels.iter().enumerate() {
                pheromone[(row, label as usize)] += amount;
            }
        }
    }
}

/// Computes the SSE of the first `count` ants, updates the `elite`, and returns those ants best first.
fn evaluate(ants: &Ants, count: usize, elite: &mut Vec<Partition>, context: &mut Context) -> Vec<usize> {
    let costs = ants.costs(count);
    for (ant, &sse) in costs.iter().enumerate() {
        let place = elite.iter().take_while(|member| member.sse < sse).count();
        // An equal SSE is taken for the same partition, which must not fill the elite twice.
        if place < ELITE && elite.get(place).is_none_or(|member| sse < member.sse) {
            elite.insert(place, Partition { labels: ants.labels(ant), sse });
            elite.truncate(ELITE);
        }
    }
    context.evaluations += count;
    context.record_objective(elite[0].sse);
    ascending(&costs)
}

impl Algorithm for AntColony {
    fn fit(&self, points: Points, context: &mut Context) -> Result<Model> {
        let Partition { labels, sse } = self.search(points, context)?;
        // An empty cluster's centre must lie among the rows, for Lloyd to fill it.
        let mut centers = points.select(&vec![0; context.k]);
        ClusterSums::new(points, &labels, context.k).write_means(&mut centers);
        let mut model = if self.refine {
            let lloyd = Lloyd::new(points, 0.0);
            let refined = lloyd.run(centers, Kmeans::default().max_iter, context)?;
            lloyd.score(&refined, context);
            let moved = labels.iter().zip(&refined.labels).filter(|(before, after)| before != after).count();
            let mut model = refined.into_model();
            if moved > 0 {
                model.notes.push(format!(
                    "refining moved {moved} of {} rows from where the ants left them",
                    labels.len()
                ));
            }
            model
        } else {
            Model::with_centers(labels, centers)
        };
        model.diagnostics.insert("colony_sse".to_owned(), sse);
        Ok(model.after_iterations(self.max_iter))
    }

    fn memory(&self, rows: usize, columns: usize, k: usize) -> usize {
        let pheromone = rows.saturating_mul(k).saturating_mul(size_of::<f64>());
        Ants::memory(rows, columns, self.ants)
            .saturating_add(pheromone)
            .saturating_add(linear_memory(rows, columns))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::numeric::testing::{self, any_rows, are_three_groups, three_groups};
    use crate::numeric::{Scatter, Seed};

    fn fit(colony: &AntColony, rows: &Array2<f64>, k: usize) -> Model {
        colony.fit(Points::of(rows), &mut Context::new(k, Seed::new(1))).unwrap()
    }

    fn unrefined(max_iter: usize) -> AntColony {
        AntColony { max_iter, refine: false, ..AntColony::default() }
    }

    #[test]
    fn the_ants_alone_find_clear_groups_in_any_units() {
        for rows in [three_groups(45), three_groups(45) * 1e-6, three_groups(45) + 1e9] {
            assert!(are_three_groups(&fit(&unrefined(400), &rows, 3).labels));
        }
    }

    #[test]
    fn refining_says_when_it_did_the_work() {
        let model = fit(&AntColony { max_iter: 20, ..AntColony::default() }, &three_groups(600), 3);
        assert!(are_three_groups(&model.labels) && model.notes[0].starts_with("refining moved"));
    }

    #[test]
    fn k_above_the_distinct_rows_finds_each_of_them() {
        let rows = Array2::from_shape_fn((30, 1), |(row, _)| (row % 3) as f64);
        assert!(are_three_groups(&fit(&AntColony { max_iter: 50, ..AntColony::default() }, &rows, 5).labels));
    }

    #[test]
    fn rows_mutate_at_the_given_rate() {
        for mutation in [0.0, 0.01, 0.5, 1.0] {
            let mut labels = vec![0; 100_000];
            AntColony { mutation, ..AntColony::default() }.mutate(&mut labels, 3, &mut Seed::new(1).rng());
            let share = labels.iter().filter(|&&label| label != 0).count() as f64 / 1e5;
            assert!((share - mutation).abs() <= 0.1 * mutation * (1.0 - mutation));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 12, ..testing::config() })]

        #[test]
        fn on_a_few_rows_it_matches_an_exhaustive_search(rows in any_rows(2..9)) {
            let points = Points::of(&rows);
            let sse = |labels: &[i32]| {
                let means = ClusterSums::new(points, labels, 2).means();
                Scatter::about(Points::of(&means), points, labels).squares.iter().sum::<f64>()
            };
            let all = (0..1 << points.len()).map(|bits| sse(&(0..points.len()).map(|row| bits >> row & 1).collect::<Vec<_>>()));
            prop_assert!(sse(&fit(&unrefined(40), &rows, 2).labels) <= all.fold(f64::INFINITY, f64::min) + 1e-10);
        }
    }
}
