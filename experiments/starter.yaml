# A recluster experiment. Run it with `recluster run` and this file's name.
# `recluster list` shows the algorithms, metrics and datasets, and `recluster list kmeans` one in full.

name: starter          # results go to results/starter/
seed: 1
repeats: auto          # as many as the verdicts need, or a number. Each has its own seed, and shuffles the rows
# split: 0.7           # fit on 70% of the rows, and score both parts

datasets:
  - use: balance-scale
  - use: blobs         # a generator, drawn again for each repeat
    with: {rows: 600, columns: 4, clusters: 5, spread: 3}
  # - name: mine
  #   file: data.csv   # relative to this file; also .xlsx, ARFF, .npy and .gz
  #   label: class     # the true classes, if there are any
  #   scale: standard  # or none, standard-sample, minmax, robust
  #   k: auto          # or a number. By default the number of classes

algorithms:
  - use: kmeans
    grid: {init: [kmeans++, random]}   # each value is a reading of its own
  - use: pam
  - {name: chance, use: random}

metrics: [accuracy, ari, dbi, silhouette]

comparisons:           # paired by repeat
  - {metric: accuracy, of: kmeans, against: [pam, chance], test: paired-t, correction: holm}

claims:                # each gets a verdict
  - {id: above-chance, dataset: balance-scale, algorithm: kmeans, metric: accuracy, beats: chance}
  - {id: published, dataset: balance-scale, algorithm: kmeans, metric: accuracy, value: "89%", runs: 30}
