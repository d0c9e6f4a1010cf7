name: library
title: The library paper on its readers
paper:
  authors: Yuping Gao and Wei Gao
  year: 2025
  title: User profiling in university libraries by combining multi-perspective clustering algorithm and reader behavior analysis
  journal: Nonlinear Engineering 14(1)
  doi: 10.1515/nleng-2025-0175
about: >-
  Section 4.2 reports a field trial, and compares four algorithms on the trial's readers. Those records are
  unpublished, so this runs on synthetic readers of four invented kinds. It shows the paper's method and the
  form of its exhibits, and can neither confirm nor refute its figures. Section 4.1 is in the experiment
  balance-scale.

seed: 1
repeats: 30

study: {use: library}

datasets:
  - {name: undergraduates, use: library/undergraduates, scale: standard}
  - {name: postgraduates, use: library/postgraduates, scale: standard}

# The paper names its baselines and gives no settings, so all have our defaults. Its "HC" is read as Ward's linkage.
algorithms:
  - {name: DBSCAN, use: dbscan}
  - {name: HC, use: hierarchical}
  - {name: GMM, use: gmm}
  - {name: improved, use: multiview-kmeans}

metrics: [accuracy, silhouette]

comparisons:
  - {metric: [accuracy, silhouette], of: improved}

claims:
  - {id: best-undergraduates, source: Table 1, says: The improved k-means is the best of the four on undergraduates,
     dataset: undergraduates, algorithm: improved, metric: [accuracy, silhouette], beats: [DBSCAN, HC, GMM]}
  - {id: best-postgraduates, source: Table 1, says: The improved k-means is the best of the four on postgraduates,
     dataset: postgraduates, algorithm: improved, metric: [accuracy, silhouette], beats: [DBSCAN, HC, GMM]}
  - id: table-1
    source: Table 1
    says: The accuracy and silhouette of each algorithm on each group of students
    down:
      dataset: [undergraduates, undergraduates, postgraduates, postgraduates]
      metric: [accuracy, silhouette, accuracy, silhouette]
    across: {algorithm: [DBSCAN, HC, GMM, improved]}
    values:
      - [76.69%, 80.55%, 87.42%, 96.42%]
      - [0.46, 0.51, 0.61, 0.68]
      - [70.57%, 73.26%, 80.32%, 94.17%]
      - [0.37, 0.41, 0.49, 0.60]
  - {id: satisfaction, source: Figure 11, says: "After 30 days, users of the system rate it highest for satisfaction", value: 8.3,
     untestable: &trial "it is the result of a field trial, whose records are unpublished"}
  - {id: usefulness, source: Figure 11, says: "After 30 days, they rate it highest for usefulness", value: 8.1, untestable: *trial}
  - {id: ratings-rise, source: Figure 11, says: Their ratings rise the most from day 30 to day 60, untestable: *trial}
  - {id: attendance-30, source: Figure 12a, says: Their attendance reaches 70% after 30 days, value: 70%, untestable: *trial}
  - {id: attendance-60, source: Figure 12b, says: Their attendance reaches 75% after 60 days, value: 75%, untestable: *trial}

exhibits:
  - name: figure-12
    kind: copy
    from: attendance-by-major
    title: "Figure 12: attendance of the three majors"
    caption: >-
      The paper's panels are days 30 and 60 of its trial, with peaks of 70% and 75%. Any visit log gives this
      form, but only a trial could show an effect.
  - name: table-1
    kind: pivot
    title: "Table 1: four algorithms on two groups of students"
    caption: >-
      The paper's "contour coefficient" is the silhouette. It gives no settings, so each algorithm has its
      defaults, and k is the number of kinds. DBSCAN's silhouette leaves out the rows that it calls noise.
    metric: [accuracy, silhouette, noise]
