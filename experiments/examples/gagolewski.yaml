# Checks ten rows of a published benchmark table. The data is not ours to ship: put the ten sets in
# suite/uci and suite/wut beside this file, or give `--data suite=DIR --original`.
title: Six methods on ten sets of Gagolewski's benchmark suite
paper:
  {authors: M. Gagolewski, title: A framework for benchmarking clustering algorithms,
   journal: SoftwareX 20:101270, year: 2022, doi: 10.1016/j.softx.2022.101270}
about: The published scores are normalised clustering accuracies from clustering-benchmarks.gagolewski.com.
repeats: 10
shuffle: false

datasets: [{name: suite, file: suite}]

algorithms:
  - {name: average, use: hierarchical, with: {linkage: average}}
  - {name: complete, use: hierarchical, with: {linkage: complete}}
  - {name: single, use: hierarchical, with: {linkage: single}}
  - {name: ward, use: hierarchical, with: {linkage: ward}}
  # The table does not give the number of starts, so these are our choice.
  - {use: kmeans, with: {restarts: 10}}
  - {use: gmm, with: {restarts: 10}}

claims: [{file: gagolewski-claims.csv}]
ranking: {metric: nca}
