name: balance-scale
title: The library paper on Balance-scale
paper:
  authors: Yuping Gao and Wei Gao
  year: 2025
  title: User profiling in university libraries by combining multi-perspective clustering algorithm and reader behavior analysis
  journal: Nonlinear Engineering 14(1)
  doi: 10.1515/nleng-2025-0175
about: >-
  Section 4.1 compares an "improved" k-means with plain k-means (KmA) and PAM on the public
  Balance-scale data. The paper does not define its accuracy, so we read it both as the best
  one-to-one matching of clusters to classes and as purity. Its method starts from dense rows, while
  its experiment speaks of random starts, so we run both. "chance" labels the rows at random.

seed: 1
repeats: auto

datasets:
  - use: balance-scale
  - {name: more-clusters, use: balance-scale, grid: {k: [5, 10]}}
  - {name: thresholds, use: balance-scale, grid: {k: [4, 5, 6]}}

# Of KmA and PAM the paper says little more than that their starts are random.
algorithms:
  - {name: improved, use: multiview-kmeans, with: {max_iter: 500}, grid: {init: [random, density]}, datasets: &plain [balance-scale, more-clusters]}
  - {name: KmA, use: kmeans, with: {init: random, max_iter: 500}, datasets: *plain}
  - {name: PAM, use: pam, with: {init: random, max_iter: 500}, datasets: *plain}
  - {name: chance, use: random, datasets: balance-scale}
  # Figure 10's "threshold" is read as the stopping tolerance. The paper's text gives no range for it.
  - {name: improved-tol, use: multiview-kmeans, with: {init: random}, grid: &tolerances {tol: [0.0001, 0.001, 0.01, 0.1, 1]}, datasets: thresholds}
  - {name: KmA-tol, use: kmeans, with: {init: random}, grid: *tolerances, datasets: thresholds}
  - {name: PAM-tol, use: pam, with: {init: random}, grid: *tolerances, datasets: thresholds}

metrics: [accuracy, purity, relative-sse, mahalanobis, pr-area, ar-area]

# The paper's t statistics rest on 30 runs, so these use our first 30.
comparisons:
  - {metric: [accuracy, purity], dataset: balance-scale, of: improved, against: [KmA, PAM], repeats: 30,
     test: paired-t, correction: bonferroni}

claims:
  - {id: improved-accuracy, source: Figure 7, says: The improved k-means reaches 97% accuracy,
     dataset: balance-scale, algorithm: improved, metric: [accuracy, purity], value: "97%", runs: 30}
  - {id: kma-accuracy, source: Figure 7, says: Plain k-means reaches 89% accuracy,
     dataset: balance-scale, algorithm: KmA, metric: [accuracy, purity], value: "89%", runs: 30}
  - {id: pam-accuracy, source: Figure 7, says: PAM reaches 88% accuracy,
     dataset: balance-scale, algorithm: PAM, metric: [accuracy, purity], value: "88%", runs: 30}
  - {id: beats-kma, source: Section 4.1, says: The improved k-means is more accurate than plain k-means,
     dataset: balance-scale, algorithm: improved, metric: [accuracy, purity], beats: KmA, alpha: 0.025}
  - {id: beats-pam, source: Section 4.1, says: The improved k-means is more accurate than PAM,
     dataset: balance-scale, algorithm: improved, metric: [accuracy, purity], beats: PAM, alpha: 0.025}
  - {id: eight-points, source: Section 4.1, says: The improved k-means is about 8 points more accurate than both,
     dataset: balance-scale, algorithm: improved, metric: [accuracy, purity], beats: [KmA, PAM], margin: "8%"}
  - {id: loss, source: Figure 7, says: "The loss is 4.3% for the improved k-means, 6.7% for k-means and 7.7% for PAM",
     untestable: "the paper never defines its loss; Figure 7 shows the SSE over the total scatter in its place"}
  # A t statistic is itself a matter of luck. Each 30 of our runs give one draw of it.
  - {id: t-kma, source: Section 4.1, says: "Against plain k-means, t = 15.34",
     cell: {table: t-tests, row: improved − KmA, column: statistic}, value: 15.34}
  - {id: t-pam, source: Section 4.1, says: "Against PAM, t = 16.78",
     cell: {table: t-tests, row: improved − PAM, column: statistic}, value: 16.78}
  - {id: settling, source: Figure 7, says: "The curves settle after about 300 iterations, and PAM's after 200",
     untestable: "the paper does not say what one of its iterations is; Figure 7 shows how soon ours end"}

  - {id: precision-recall, source: Figure 8a, says: The improved k-means has the largest area under the precision–recall curve,
     dataset: balance-scale, algorithm: improved, metric: pr-area, beats: [KmA, PAM]}
  - {id: precision-recall-second, source: Figure 8a, says: "Plain k-means comes second, ahead of PAM",
     dataset: balance-scale, algorithm: KmA, metric: pr-area, beats: PAM}
  - {id: accuracy-recall, source: Figure 8b, says: The improved k-means has the largest area under the accuracy–recall curve,
     dataset: balance-scale, algorithm: improved, metric: ar-area, beats: [KmA, PAM]}

  - {id: fastest, source: Figure 9, says: The improved k-means is the fastest at 5 and at 10 clusters,
     dataset: more-clusters, algorithm: improved, metric: fit_seconds, beats: [KmA, PAM]}
  - {id: seconds, source: Figure 9, says: "It takes 16 s at 5 clusters, and 15 s at 10",
     untestable: "these are another program's seconds on another machine, so only the order is judged"}
  - {id: least-distance, source: Figure 9, says: The improved k-means has the least sum of Mahalanobis distances,
     dataset: more-clusters, algorithm: improved, metric: mahalanobis, beats: [KmA, PAM]}
  - {id: distance-5, source: Figure 9a, says: That sum is 7 at 5 clusters,
     dataset: more-clusters, algorithm: improved, metric: mahalanobis, where: {k: 5}, value: 7}
  - {id: distance-10, source: Figure 9b, says: That sum is 13 at 10 clusters,
     dataset: more-clusters, algorithm: improved, metric: mahalanobis, where: {k: 10}, value: 13}

  - {id: every-threshold, source: Figure 10, says: "The improved k-means is the most accurate at every threshold, with 4, 5 or 6 clusters",
     dataset: thresholds, algorithm: improved-tol, metric: [accuracy, purity], beats: [KmA-tol, PAM-tol]}
  - {id: sixty-percent, source: Figure 10, says: Accuracy falls toward 60% as the threshold grows,
     untestable: "the text gives neither the threshold's unit nor its range; Figure 10 shows ours"}

exhibits:
  - name: figure-7
    kind: curves
    title: "Figure 7: accuracy and loss over the iterations"
    caption: >-
      The mean of the runs with its 95% band; a run that has stopped keeps its last value. For PAM an
      iteration is one swap, and the improved k-means has two clusters until its second split.
      The paper's loss is undefined, so the SSE over the total scatter stands in.
    dataset: balance-scale
    metric: [accuracy, relative-sse]
    baseline: chance
    labels: &names
      improved (init=random): improved
      improved (init=density): improved, dense starts
      init=random: random starts
      init=density: dense starts
      improved-tol: improved
      KmA-tol: KmA
      PAM-tol: PAM
      relative-sse: SSE over total scatter
      fit_seconds: time to fit (s)
      mahalanobis: sum of Mahalanobis distances
      more-clusters: Balance-scale
      thresholds: Balance-scale
      tol: threshold
  - name: accuracies
    kind: pivot
    title: The final accuracies of Figure 7
    caption: >-
      The reading is how the improved k-means starts. No three convex clusters can be more than 94.4%
      accurate on these rows, and all three methods make convex clusters.
    dataset: balance-scale
    metric: [accuracy, purity]
    labels: *names
  - name: t-tests
    kind: tests
    title: The paired t-tests of Section 4.1
    caption: The first 30 runs, as in the paper, with Bonferroni's correction for two tests.
  - name: figure-8
    kind: precision-recall
    title: "Figure 8: precision and accuracy against recall"
    caption: >-
      The paper does not say how a clustering gives a curve. Here each class is set against the rest, rows
      are ranked by their relative distance to the class's cluster, and the three classes are averaged.
      The bands are 95% intervals of the mean.
    dataset: balance-scale
    algorithm: [improved, KmA, PAM]
    metric: [pr-area, ar-area]
    labels: *names
  - name: figure-9
    kind: bars
    title: "Figure 9: time and the sum of Mahalanobis distances"
    caption: >-
      Means with their 95% intervals, by how the improved k-means starts. The times are of this machine.
    dataset: more-clusters
    metric: [fit_seconds, mahalanobis]
    labels: *names
  - name: figure-10
    kind: curves
    title: "Figure 10: accuracy against the threshold"
    caption: >-
      Means with their 95% bands. The threshold is the stopping tolerance: on the centres' movement for the
      two k-means, and on a swap's saving for PAM. With more clusters than classes, one-to-one accuracy
      counts the spare clusters as wrong, so purity is shown too.
    dataset: thresholds
    metric: [accuracy, purity]
    x: tol
    labels: *names
