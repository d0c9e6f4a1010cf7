# recluster's own gate: every built-in algorithm, on data that takes seconds.
#   recluster run experiments/regression.yaml --jobs 1
#   recluster compare results/reference/regression results/regression

name: regression
title: Every algorithm, for the regression gate
seed: 1
repeats: 10
split: 0.7             # so that the rules for held-out rows are watched too

datasets:
  - use: balance-scale # full of ties
  - name: blobs
    use: blobs
    with: {rows: 600, columns: 5, clusters: 5, spread: 3}
    scale: standard
  - name: small
    use: blobs
    with: {rows: 120, columns: 6, clusters: 3, spread: 3}
    scale: standard
  - name: medium       # these two are large enough to time
    use: blobs
    with: {rows: 6000, columns: 8, clusters: 10, spread: 4}
  - name: large
    use: blobs
    with: {rows: 60000, columns: 12, clusters: 16, spread: 5}

algorithms:
  - {use: kmeans, grid: {init: [kmeans++, random]}, datasets: [balance-scale, blobs, large]}
  - {use: bisecting-kmeans, datasets: [blobs, large]}
  - {use: multiview-kmeans, datasets: [balance-scale, large]}
  - {use: kprototypes, datasets: [blobs, medium]}
  - {use: pam, datasets: [balance-scale, blobs, medium]}
  - {use: dbscan, datasets: [blobs, small, medium]}
  - {use: hierarchical, grid: {linkage: [ward, average, single]}, datasets: [balance-scale, medium]}
  - {use: gmm, grid: {covariance: [full, diag]}, datasets: [blobs, medium]}
  - {use: pso-kmeans, datasets: [blobs, medium]}
  - {use: ga-kmeans, datasets: [blobs, medium]}
  - {use: ffa-kmeans, datasets: [blobs, medium]}
  - {use: ant-colony, datasets: small}
  - {use: kpag, datasets: small}
  - {use: random, datasets: blobs}
  - {use: linfa-kmeans, datasets: blobs}
  - {use: linfa-gmm, datasets: blobs}
  - {use: linfa-dbscan, datasets: blobs}

metrics: [accuracy, ari, dbi, sse]

gate:
  - {metric: accuracy, worse_by: 0.01}
  - {metric: ari, worse_by: 0.01}
  - {metric: dbi, worse_by: 2%}
  - {metric: sse, worse_by: 1%}
  - {metric: fit_seconds, worse_by: 25%}
