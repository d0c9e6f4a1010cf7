# The data is not ours to ship. Unpack it beside this file, from
# https://github.com/gittar/breathing-k-means/blob/033eb98a09beef062f04ec047115c4594f8dd7a5/data/Cloud.zip
# SHA-256 19aae963d744a715c86c9213fdf3aaf95e2e3d783d322cf69f3fa193fc003d6a
title: k-means++ on the Cloud data
paper:
  {authors: David Arthur and Sergei Vassilvitskii, year: 2006, journal: Stanford report 2006-13,
   title: "k-means++: The Advantages of Careful Seeding"}
about: >-
  Table 3, model-transcribed. The paper defines its potential as a sum, but its figures are evidently per row: that
  unit was found, and is not stated.

datasets: [{name: Cloud, file: Cloud.csv, grid: {k: [10, 25, 50]}}]

algorithms:
  - {name: k-means, use: kmeans, with: {init: random}}
  - {name: k-means++, use: kmeans, with: {init: plain-kmeans++}}

claims:
  - id: table-3
    source: Table 3
    metric: sse
    unit: per-row
    runs: 20
    down: {where.k: [10, 25, 50]}
    across: {stat: [mean, mean, best, best], algorithm: [k-means, k-means++, k-means, k-means++]}
    values:
      - [7553.5, 6151.2, 6139.45, 5631.99]
      - [3626.1, 2064.9, 2568.2, 1988.76]
      - [2004.2, 1133.7, 1344, 1088]
