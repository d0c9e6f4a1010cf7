# The paper states neither its scaling nor its NMI, so neither is set here: `recluster explain` finds them.
# The data is not ours to ship. Copy this file into a checkout of
# https://github.com/gagolews/clustering-data-v1/tree/ee6d7a28eb0ff922d29b618b595795a45f1b5cb8
title: k-means in Nie, Wang and Huang (2014)
paper:
  {authors: "Feiping Nie, Xiaoqian Wang and Heng Huang", year: 2014, journal: KDD,
   title: Clustering and Projected Clustering with Adaptive Neighbors}
about: >-
  The k-means columns of Tables 3 and 4 for seven public sets, model-transcribed. The paper's Glass and Ecoli have
  219 and 367 rows, and the public files 214 and 336.

datasets:
  - {name: Pathbased, file: sipu/pathbased.data.gz, labels: sipu/pathbased.labels0.gz}
  - {name: Spiral, file: sipu/spiral.data.gz, labels: sipu/spiral.labels0.gz}
  - {name: Wine, file: uci/wine.data.gz, labels: uci/wine.labels0.gz}
  - {name: Compound, file: sipu/compound.data.gz, labels: sipu/compound.labels0.gz}
  - {name: Yeast, file: uci/yeast.data.gz, labels: uci/yeast.labels0.gz}
  - {name: Glass, file: uci/glass.data.gz, labels: uci/glass.labels0.gz}
  - {name: Ecoli, file: uci/ecoli.data.gz, labels: uci/ecoli.labels0.gz}

algorithms: [{name: k-means, use: kmeans, with: {init: random}}]

claims:
  - &table
    id: table-3
    source: Table 3
    metric: accuracy
    unit: percent
    runs: 100
    down: {dataset: [Pathbased, Spiral, Wine, Compound, Yeast, Glass, Ecoli]}
    across: {stat: [best, mean], by: [sse, null]}
    values:
      - [74.33, 74.34±0.03]
      - [34.29, 34.56±0.26]
      - [95.51, 94.65±0.53]
      - [69.42, 65.49±9.36]
      - [40.50, 38.00±2.13]
      - [43.46, 45.57±3.51]
      - [62.50, 57.10±6.07]
  - <<: *table
    id: table-4
    source: Table 4
    metric: nmi
    values:
      - [51.28, 51.30±0.04]
      - [0.03, 0.05±0.02]
      - [84.89, 82.41±1.44]
      - [69.68, 69.60±5.68]
      - [26.15, 25.19±1.06]
      - [32.95, 33.13±2.60]
      - [53.34, 53.04±3.02]
