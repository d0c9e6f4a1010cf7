name: regression
title: Every algorithm, for the regression gate
seed: 1
repeats: 10
shuffle: true
split: 0.7
datasets:
- name: balance-scale
  use: balance-scale
  scale: none
  stand_in: false
- name: blobs
  use: blobs
  with:
    rows: 600
    columns: 5
    clusters: 5
    spread: 3.0
  scale: standard
  stand_in: true
- name: small
  use: blobs
  with:
    rows: 120
    columns: 6
    clusters: 3
    spread: 3.0
  scale: standard
  stand_in: true
- name: medium
  use: blobs
  with:
    rows: 6000
    columns: 8
    clusters: 10
    spread: 4.0
  scale: none
  stand_in: true
- name: large
  use: blobs
  with:
    rows: 60000
    columns: 12
    clusters: 16
    spread: 5.0
  scale: none
  stand_in: true
algorithms:
- name: kmeans
  use: kmeans
  with:
    restarts: 1
    max_iter: 300
    tol: 0.0
  grid:
    init:
    - kmeans++
    - random
  datasets:
  - balance-scale
  - blobs
  - large
- name: bisecting-kmeans
  use: bisecting-kmeans
  with:
    init: kmeans++
    restarts: 1
    max_iter: 300
    tol: 0.0
  datasets:
  - blobs
  - large
- name: multiview-kmeans
  use: multiview-kmeans
  with:
    distance: mahalanobis
    init: density
    restarts: 1
    max_iter: 300
    tol: 0.0
  datasets:
  - balance-scale
  - large
- name: kprototypes
  use: kprototypes
  with:
    restarts: 10
    max_iter: 300
  datasets:
  - blobs
  - medium
- name: pam
  use: pam
  with:
    init: build
    swap: eager
    distance: euclidean
    max_iter: 300
    tol: 0.0
  datasets:
  - balance-scale
  - blobs
  - medium
- name: dbscan
  use: dbscan
  with:
    eps: auto
    min_points: 5
    distance: euclidean
  datasets:
  - blobs
  - small
  - medium
- name: hierarchical
  use: hierarchical
  with:
    distance: euclidean
  grid:
    linkage:
    - ward
    - average
    - single
  datasets:
  - balance-scale
  - medium
- name: gmm
  use: gmm
  with:
    restarts: 1
    max_iter: 100
    tol: 0.001
    reg: auto
  grid:
    covariance:
    - full
    - diag
  datasets:
  - blobs
  - medium
- name: pso-kmeans
  use: pso-kmeans
  with:
    population: 30
    evaluations: 3000
    fitness: sse
    init: rows
    refine: true
    inertia: 0.72
    cognitive: 1.49
    social: 1.49
  datasets:
  - blobs
  - medium
- name: ga-kmeans
  use: ga-kmeans
  with:
    population: 30
    evaluations: 3000
    fitness: sse
    init: rows
    refine: true
    tournament: 3
    crossover: 0.9
    mutation: 0.1
    spread: 0.1
  datasets:
  - blobs
  - medium
- name: ffa-kmeans
  use: ffa-kmeans
  with:
    population: 30
    evaluations: 3000
    fitness: sse
    init: rows
    refine: true
    order: 0.6
    memory: grunwald
    step: levy
    alpha: 0.2
    beta: 1.0
    gamma: 1.0
  datasets:
  - blobs
  - medium
- name: ant-colony
  use: ant-colony
  with:
    ants: 100
    max_iter: 3000
    evaporation: 0.1
    mutation: 0.01
    refine: true
  datasets: small
- name: kpag
  use: kpag
  with:
    kernel: gaussian
    components: 3
    population: 10
    evaluations: 100
    ants: 100
    max_iter: 3000
    evaporation: 0.1
    mutation: 0.01
    refine: true
  datasets: small
- name: random
  use: random
  datasets: blobs
- name: linfa-kmeans
  use: linfa-kmeans
  with:
    init: kmeans++
    restarts: 1
    max_iter: 300
    tol: 0.0001
  datasets: blobs
- name: linfa-gmm
  use: linfa-gmm
  with:
    max_iter: 100
    tol: 0.001
    reg: 1.0e-6
  datasets: blobs
- name: linfa-dbscan
  use: linfa-dbscan
  with:
    eps: auto
    min_points: 5
    distance: euclidean
  datasets: blobs
metrics:
- accuracy
- ari
- dbi
- sse
gate:
- metric: accuracy
  worse_by: "0.01"
- metric: ari
  worse_by: "0.01"
- metric: dbi
  worse_by: 2%
- metric: sse
  worse_by: 1%
- metric: fit_seconds
  worse_by: 25%
