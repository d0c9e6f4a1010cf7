# Checks ten rows of a published benchmark table. The data is not ours to ship: put the ten sets in
# suite/uci and suite/wut beside this file, or give `--data suite=DIR --original`.
title: Six methods on ten sets of Gagolewski's benchmark suite
paper:
  {authors: M. Gagolewski, title: A framework for benchmarking clustering algorithms,
   journal: SoftwareX 20:101270, year: 2022, doi: 10.1016/j.softx.2022.101270}
about: The published scores are normalised clustering accuracies from clustering-benchmarks.gagolewski.com.
shuffle: false

datasets: [{name: suite, file: suite}]

algorithms:
  - {name: average, use: hierarchical, with: {linkage: average}}
  - {name: complete, use: hierarchical, with: {linkage: complete}}
  - {name: single, use: hierarchical, with: {linkage: single}}
  - {name: ward, use: hierarchical, with: {linkage: ward}}
  # The settings are those of the author's scripts, in his repository clustering-results-v1.
  - {use: kmeans, with: {restarts: 10, tol: 1e-4}}
  - {use: gmm, with: {restarts: 100}}
  # He divides each set by the deviation s of all its values, so his floor is 1e-6 s² in the data's units.
  # In these three sets that is above a column's whole variance. In the others it is under 0.01% of any.
  - {name: gmm-glass, use: gmm, datasets: suite/uci/glass, with: {restarts: 100, reg: 0.0004907}}
  - {name: gmm-wdbc, use: gmm, datasets: suite/uci/wdbc, with: {restarts: 100, reg: 0.05212}}
  - {name: gmm-wine, use: gmm, datasets: suite/uci/wine, with: {restarts: 100, reg: 0.04657}}

claims: [{file: gagolewski-claims.csv}]
ranking: {metric: nca, algorithm: [average, complete, single, ward, kmeans, gmm]}
