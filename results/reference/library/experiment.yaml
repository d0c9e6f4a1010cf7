name: library
title: The library paper on its readers
about: >-
  Section 4.2 reports a field trial, and compares four algorithms on the trial's
  readers. Those records are unpublished, so this runs on synthetic readers of four
  invented kinds. It shows the paper's method and the form of its exhibits, and
  can neither confirm nor refute its figures. Section 4.1 is in the experiment
  balance-scale.
paper:
  title: >-
    User profiling in university libraries by combining multi-perspective
    clustering algorithm and reader behavior analysis
  authors: Yuping Gao and Wei Gao
  journal: Nonlinear Engineering 14(1)
  year: 2025
  doi: 10.1515/nleng-2025-0175
seed: 1
repeats: 30
shuffle: true
study:
  use: library
  with:
    components: 10
    recommendations: 10
    generate:
      undergraduates: 600
      postgraduates: 200
      weeks: 18
      dirt: 0.01
datasets:
- name: undergraduates
  use: library/undergraduates
  scale: standard
  stand_in: true
- name: postgraduates
  use: library/postgraduates
  scale: standard
  stand_in: true
algorithms:
- name: DBSCAN
  use: dbscan
  with:
    eps: auto
    min_points: 5
    distance: euclidean
- name: HC
  use: hierarchical
  with:
    linkage: ward
    distance: euclidean
- name: GMM
  use: gmm
  with:
    covariance: full
    restarts: 1
    max_iter: 100
    tol: 0.001
    reg: auto
- name: improved
  use: multiview-kmeans
  with:
    distance: mahalanobis
    init: density
    restarts: 1
    max_iter: 300
    tol: 0.0
metrics:
- accuracy
- silhouette
comparisons:
- metric:
  - accuracy
  - silhouette
  of: improved
  against:
  - DBSCAN
  - HC
  - GMM
  test: paired-t
  correction: holm
  alpha: 0.05
claims:
- id: best-undergraduates
  source: Table 1
  says: The improved k-means is the best of the four on undergraduates
  dataset: undergraduates
  algorithm: improved
  metric:
  - accuracy
  - silhouette
  beats:
  - DBSCAN
  - HC
  - GMM
- id: best-postgraduates
  source: Table 1
  says: The improved k-means is the best of the four on postgraduates
  dataset: postgraduates
  algorithm: improved
  metric:
  - accuracy
  - silhouette
  beats:
  - DBSCAN
  - HC
  - GMM
- id: table-1-undergraduates-accuracy-dbscan
  source: Table 1
  says: The accuracy and silhouette of each algorithm on each group of students
  dataset: undergraduates
  algorithm: DBSCAN
  metric: accuracy
  value: 76.69%
- id: table-1-undergraduates-accuracy-hc
  source: Table 1
  says: The accuracy and silhouette of each algorithm on each group of students
  dataset: undergraduates
  algorithm: HC
  metric: accuracy
  value: 80.55%
- id: table-1-undergraduates-accuracy-gmm
  source: Table 1
  says: The accuracy and silhouette of each algorithm on each group of students
  dataset: undergraduates
  algorithm: GMM
  metric: accuracy
  value: 87.42%
- id: table-1-undergraduates-accuracy-improved
  source: Table 1
  says: The accuracy and silhouette of each algorithm on each group of students
  dataset: undergraduates
  algorithm: improved
  metric: accuracy
  value: 96.42%
- id: table-1-undergraduates-silhouette-dbscan
  source: Table 1
  says: The accuracy and silhouette of each algorithm on each group of students
  dataset: undergraduates
  algorithm: DBSCAN
  metric: silhouette
  value: "0.46"
- id: table-1-undergraduates-silhouette-hc
  source: Table 1
  says: The accuracy and silhouette of each algorithm on each group of students
  dataset: undergraduates
  algorithm: HC
  metric: silhouette
  value: "0.51"
- id: table-1-undergraduates-silhouette-gmm
  source: Table 1
  says: The accuracy and silhouette of each algorithm on each group of students
  dataset: undergraduates
  algorithm: GMM
  metric: silhouette
  value: "0.61"
- id: table-1-undergraduates-silhouette-improved
  source: Table 1
  says: The accuracy and silhouette of each algorithm on each group of students
  dataset: undergraduates
  algorithm: improved
  metric: silhouette
  value: "0.68"
- id: table-1-postgraduates-accuracy-dbscan
  source: Table 1
  says: The accuracy and silhouette of each algorithm on each group of students
  dataset: postgraduates
  algorithm: DBSCAN
  metric: accuracy
  value: 70.57%
- id: table-1-postgraduates-accuracy-hc
  source: Table 1
  says: The accuracy and silhouette of each algorithm on each group of students
  dataset: postgraduates
  algorithm: HC
  metric: accuracy
  value: 73.26%
- id: table-1-postgraduates-accuracy-gmm
  source: Table 1
  says: The accuracy and silhouette of each algorithm on each group of students
  dataset: postgraduates
  algorithm: GMM
  metric: accuracy
  value: 80.32%
- id: table-1-postgraduates-accuracy-improved
  source: Table 1
  says: The accuracy and silhouette of each algorithm on each group of students
  dataset: postgraduates
  algorithm: improved
  metric: accuracy
  value: 94.17%
- id: table-1-postgraduates-silhouette-dbscan
  source: Table 1
  says: The accuracy and silhouette of each algorithm on each group of students
  dataset: postgraduates
  algorithm: DBSCAN
  metric: silhouette
  value: "0.37"
- id: table-1-postgraduates-silhouette-hc
  source: Table 1
  says: The accuracy and silhouette of each algorithm on each group of students
  dataset: postgraduates
  algorithm: HC
  metric: silhouette
  value: "0.41"
- id: table-1-postgraduates-silhouette-gmm
  source: Table 1
  says: The accuracy and silhouette of each algorithm on each group of students
  dataset: postgraduates
  algorithm: GMM
  metric: silhouette
  value: "0.49"
- id: table-1-postgraduates-silhouette-improved
  source: Table 1
  says: The accuracy and silhouette of each algorithm on each group of students
  dataset: postgraduates
  algorithm: improved
  metric: silhouette
  value: "0.60"
- id: satisfaction
  source: Figure 11
  says: After 30 days, users of the system rate it highest for satisfaction
  value: "8.3"
  untestable: it is the result of a field trial, whose records are unpublished
- id: usefulness
  source: Figure 11
  says: After 30 days, they rate it highest for usefulness
  value: "8.1"
  untestable: it is the result of a field trial, whose records are unpublished
- id: ratings-rise
  source: Figure 11
  says: Their ratings rise the most from day 30 to day 60
  untestable: it is the result of a field trial, whose records are unpublished
- id: attendance-30
  source: Figure 12a
  says: Their attendance reaches 70% after 30 days
  value: 70%
  untestable: it is the result of a field trial, whose records are unpublished
- id: attendance-60
  source: Figure 12b
  says: Their attendance reaches 75% after 60 days
  value: 75%
  untestable: it is the result of a field trial, whose records are unpublished
exhibits:
- name: figure-12
  kind: copy
  title: "Figure 12: attendance of the three majors"
  caption: >-
    The paper's panels are days 30 and 60 of its trial, with peaks of 70% and 75%.
    Any visit log gives this form, but only a trial could show an effect.
  from: attendance-by-major
- name: table-1
  kind: pivot
  title: "Table 1: four algorithms on two groups of students"
  caption: >-
    The paper's "contour coefficient" is the silhouette. It gives no settings, so
    each algorithm has its defaults, and k is the number of kinds. DBSCAN's silhouette
    leaves out the rows that it calls noise.
  metric:
  - accuracy
  - silhouette
  - noise
