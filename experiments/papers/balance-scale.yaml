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
repeats: 300

datasets:
  - use: balance-scale

algorithms:
  - {name: improved, use: multiview-kmeans, with: {max_iter: 500}, grid: {init: [random, density]}}
  - {name: KmA, use: kmeans, with: {init: random, max_iter: 500}}
  - {name: PAM, use: pam, with: {init: random, max_iter: 500}}
  - {name: chance, use: random}

metrics: [accuracy, purity, relative-sse]

# The paper's t statistics rest on 30 runs, so these use our first 30.
comparisons:
  - {metric: [accuracy, purity], of: improved, against: [KmA, PAM], repeats: 30, test: paired-t, correction: bonferroni}

claims:
  - {id: improved-accuracy, source: Figure 7, says: The improved k-means reaches 97% accuracy,
     algorithm: improved, metric: [accuracy, purity], value: "97%", runs: 30}
  - {id: kma-accuracy, source: Figure 7, says: Plain k-means reaches 89% accuracy,
     algorithm: KmA, metric: [accuracy, purity], value: "89%", runs: 30}
  - {id: pam-accuracy, source: Figure 7, says: PAM reaches 88% accuracy,
     algorithm: PAM, metric: [accuracy, purity], value: "88%", runs: 30}
  - {id: beats-kma, source: Section 4.1, says: "The improved k-means is more accurate than plain k-means (t = 15.34)",
     algorithm: improved, metric: [accuracy, purity], beats: KmA, alpha: 0.025}
  - {id: beats-pam, source: Section 4.1, says: "The improved k-means is more accurate than PAM (t = 16.78)",
     algorithm: improved, metric: [accuracy, purity], beats: PAM, alpha: 0.025}
  - {id: eight-points, source: Section 4.1, says: The improved k-means is about 8 points more accurate than both,
     algorithm: improved, metric: [accuracy, purity], beats: [KmA, PAM], margin: "8%"}
  - {id: loss, source: Figure 7, says: "The loss is 4.3% for the improved k-means, 6.7% for k-means and 7.7% for PAM",
     untestable: "the paper never defines its loss; Figure 7 shows the SSE over the total scatter in its place"}

figures:
  - name: figure-7
    kind: curves
    title: "Figure 7: accuracy and loss over the iterations"
    caption: >-
      The mean of 300 runs with its 95% band; a run that has stopped keeps its last value. For PAM an
      iteration is one swap. The paper's loss is undefined, so the SSE over the total scatter stands in.
    metric: [accuracy, relative-sse]
    baseline: chance

tables:
  - name: t-tests
    kind: tests
    title: The paired t-tests of Section 4.1
    caption: >-
      The first 30 runs, as in the paper, with Bonferroni's correction for two tests. The paper
      reports t = 15.34 against KmA and t = 16.78 against PAM.
