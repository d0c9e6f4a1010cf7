# With the contest's files:
#   recluster run campus.yaml --data transactions=data2.csv --data students=data1.csv --original
name: campus
title: The campus paper
paper:
  title: Analysis of College Students' Consumption Behavior Data Based on Fractional-Order Firefly Optimization Clustering Algorithm
about: >-
  The paper builds three tables from students' card records, and finds that k-means seeded by a fractional-order
  firefly search (FFA) has a far lower Davies–Bouldin index (DBI) than plain k-means. It does not say what the
  search minimises, where it starts, or on which scale the index is taken, so we run each reading. A cluster of one
  outlying student has no spread, which lowers the DBI: read Table 7 together with the cluster sizes under it.

seed: 1
repeats: 20
split: 0.7

study:
  use: campus
  with:
    diners: all-cards   # Table 2 has more meals than the students alone have records
    canteen_names: {第一食堂: First, 第二食堂: Second, 第三食堂: Third, 第四食堂: Fourth, 第五食堂: Fifth, 教师食堂: Staff}

datasets:
  - {name: dfm, use: campus/dfm, k: 4, grid: &scales {scale: [standard, none]}}
  - {name: living, use: campus/living, k: 3, grid: *scales}
  - {name: meals, use: campus/meals, k: 3, grid: *scales}

# The paper gives no settings for any of its searches, so all but the readings below are our defaults.
algorithms:
  - {name: k-means, use: kmeans, with: {init: random}}
  - name: PSO
    use: pso-kmeans
    grid: &readings
      - {fitness: [sse], init: [rows], refine: [true]}
      - {fitness: [dbi], init: [box], refine: [true, false]}
  - {name: GA, use: ga-kmeans, grid: *readings}
  - {name: FFA, use: ffa-kmeans, grid: *readings}
  # Not in the paper: plain k-means with about as many passes over the rows as a search gets.
  - {name: restarts, use: kmeans, with: {init: random, restarts: 100}}
  - {name: elbow, use: kmeans, k: elbow}

metrics: [dbi, ch, sse]

# Tables 8 to 10 are of Algorithm 2, which ends with Lloyd's iterations, on standardised columns.
groups:
  - {dataset: dfm, algorithm: FFA, where: &described {scale: standard, fitness: dbi, refine: true}}
  - {dataset: living, algorithm: FFA, where: *described}
  - {dataset: meals, algorithm: FFA, where: *described}

comparisons:
  - {metric: dbi, of: FFA, against: [k-means, PSO, GA, restarts]}

claims:
  - {id: beats-kmeans-dfm, source: Table 7, says: FFA has a lower DBI than k-means on the DFM table,
     dataset: dfm, algorithm: FFA, metric: dbi, beats: k-means}
  - {id: beats-kmeans-living, source: Table 7, says: FFA has a lower DBI than k-means on the living table,
     dataset: living, algorithm: FFA, metric: dbi, beats: k-means}
  - {id: beats-kmeans-meals, source: Table 7, says: FFA has a lower DBI than k-means on the meals table,
     dataset: meals, algorithm: FFA, metric: dbi, beats: k-means}
  - {id: beats-searches-dfm, source: Table 7, says: FFA has a lower DBI than PSO and GA on the DFM table,
     dataset: dfm, algorithm: FFA, metric: dbi, beats: [PSO, GA]}
  - {id: beats-searches-living, source: Table 7, says: FFA has a lower DBI than PSO and GA on the living table,
     dataset: living, algorithm: FFA, metric: dbi, beats: [PSO, GA]}
  - {id: beats-searches-meals, source: Table 7, says: FFA has a lower DBI than PSO and GA on the meals table,
     dataset: meals, algorithm: FFA, metric: dbi, beats: [PSO, GA]}
  - id: dbi
    source: Table 7
    says: The DBI of each algorithm on each table
    metric: dbi
    down: {dataset: [dfm, living, meals]}
    across: {algorithm: [k-means, PSO, GA, FFA]}
    values:
      - [0.89859, 0.53351, 0.56867, 0.53165]
      - [0.78934, 0.38183, 0.24605, 0.16071]
      - [0.84562, 0.46144, 0.60607, 0.44335]

  - id: count
    source: Table 2
    says: The number of meals in each canteen
    cell: {table: meals-by-canteen}
    down: &meals {cell.row: [Breakfast, Lunch, Dinner]}
    across: &canteens {cell.column: [First, Second, Third, Fourth, Fifth]}
    values:
      - [11285, 33075, 534, 124, 20594]
      - [11232, 20336, 18663, 27879, 22824]
      - [8703, 17025, 13370, 22096, 16448]
  - id: share
    source: Figure 5
    says: Each canteen's share of the meals
    cell: {table: canteen-shares}
    down: *meals
    across: *canteens
    values:
      - [17.3%, 50.3%, null, null, 31.3%]
      - [11.1%, 20.1%, 18.5%, 27.6%, 22.6%]
      - [11.2%, 21.9%, 17.2%, 28.5%, 21.2%]
  - {id: workday-peaks, source: Figure 6, says: "Workdays peak at 7:25, 11:50 and 18:00, with lesser peaks at 9:35 and 16:20",
     untestable: "these times are read off a curve, so compare Figure 6 by eye"}
  - {id: rest-day-peaks, source: Figure 7, says: "On rest days breakfast is spread from 7:30 to 9:10, lunch peaks at 11:30 to 12:00, and dinner at 17:00 to 18:30",
     untestable: "these times are read off a curve, so compare Figure 7 by eye"}
  - id: r-canteens
    source: Table 3
    says: A meal's price falls as its count rises, read across canteens
    cell: {table: pearson-across-canteens, column: r}
    across: *meals
    values: &pearson [-0.903313, -0.715571, -0.346169]
  - id: r-cards
    source: Table 3
    says: The same, read across diners
    cell: {table: pearson-across-students, column: r}
    across: *meals
    values: *pearson
  - id: k
    source: Figure 8
    says: "The elbow and the CH index choose k = 4, 3 and 3"
    cell: {table: diagnostics, column: value}
    across: {cell.row: [elbow on dfm (scale=standard), elbow on living (scale=standard), elbow on meals (scale=standard)]}
    values: [4, 3, 3]

  # The columns go by number, so that a table swapped in with --data may name its own.
  - id: dfm-centre
    source: Table 8
    says: The centres of the DFM groups
    untestable: &centres "they are of one random run, and its groups cannot be paired with ours"
    cell: {table: centers-dfm-scale-standard}
    down: &four {cell.row: [type 1, type 2, type 3, type 4]}
    across: {cell.column: [column 3, column 4, column 5]}
    values:
      - [194.84, 22.00, 2331.90]
      - [97.75, 77.52, 699.47]
      - [56.08, 24.91, 137.48]
      - [78.06, 57.57, 360.70]
  - id: living-centre
    source: Table 9
    says: The centres of the living groups
    untestable: *centres
    cell: {table: centers-living-scale-standard}
    down: {cell.row: [type 1, type 2, type 3]}
    across: {cell.column: [column 3, column 4, column 5]}
    values:
      - [99.21, 8.51, 10.30]
      - [500.86, 42.56, 41.65]
      - [622.72, 227.71, 189.54]
  - id: meals-centre
    source: Table 10
    says: The centres of the meals groups
    untestable: *centres
    cell: {table: centers-meals-scale-standard}
    down: *four
    across: {cell.column: [column 3, column 4, column 5, column 6]}
    values:
      - [1.83, 93.50, 6.00, 26.00]
      - [6.98, 4.67, 138.33, 19.00]
      - [3.13, 7.18, 6.88, 66.27]
      - [3.71, 8.09, 7.58, 32.03]

exhibits:
  - {name: table-2, kind: copy, from: meals-by-canteen, title: "Table 2: meals in each canteen",
     caption: "Generated records follow the paper's sizes, shares and peak times, so their agreement is no evidence."}
  - {name: figure-5, kind: copy, from: canteen-shares-chart, title: "Figure 5: each canteen's share of the meals"}
  - {name: figure-5-shares, kind: copy, from: canteen-shares, title: The shares of Figure 5}
  - {name: figure-6, kind: copy, from: workday-curves, title: "Figure 6: meals through a workday",
     caption: "The paper's peaks are at 7:25, 11:50 and 18:00."}
  - {name: figure-7, kind: copy, from: rest-day-curves, title: "Figure 7: meals through a rest day",
     caption: "The paper finds a longer and lower peak at breakfast."}
  - {name: table-3, kind: copy, from: pearson-across-canteens, title: "Table 3: price against count, across canteens",
     caption: "The paper does not say what its pairs are. With so few, an interval is wide."}
  - {name: table-3-diners, kind: copy, from: pearson-across-students, title: "Table 3, read across diners"}
  - name: figure-8
    kind: copy
    from: [choosing-k-dfm-scale-standard, choosing-k-living-scale-standard, choosing-k-meals-scale-standard]
    title: "Figure 8: choosing k"
    caption: The paper chooses 4, 3 and 3, which every other exhibit here uses.
    labels: {choosing-k-dfm-scale-standard: dfm, choosing-k-living-scale-standard: living, choosing-k-meals-scale-standard: meals}
  - name: table-7
    kind: pivot
    title: "Table 7: the Davies–Bouldin index"
    caption: >-
      On the training rows; lower is better. A reading says what the search minimises, and whether Lloyd's
      iterations follow, as in the paper's Algorithm 2. A search on the SSE starts on rows, and one on the DBI
      anywhere in the columns' ranges. "restarts" is our addition: the best of 100 plain k-means starts.
    metric: dbi
    algorithm: &rivals [k-means, PSO, GA, FFA, restarts]
    labels: &names
      fitness=sse, init=rows, refine=true: SSE, then Lloyd
      fitness=dbi, init=box, refine=true: DBI, then Lloyd
      fitness=dbi, init=box, refine=false: DBI alone
      none: raw
      dfm (scale=standard): dfm, standardised
      living (scale=standard): living, standardised
      meals (scale=standard): meals, standardised
      dfm (scale=none): dfm, raw
      living (scale=none): living, raw
      meals (scale=none): meals, raw
      dbi: DBI
      smallest: students in the smallest cluster
  - {name: table-7-sizes, kind: pivot, metric: smallest, algorithm: *rivals, labels: *names,
     title: The smallest cluster behind each score of Table 7, caption: "Students, among the training rows."}
  - {name: figure-9, kind: bars, metric: dbi, algorithm: [k-means, PSO, GA, FFA], where: {scale: standard}, labels: *names,
     title: "Figure 9: the Davies–Bouldin index", caption: "Means with their 95% intervals, on standardised columns."}
  - {name: figure-9-sizes, kind: scatter, metric: dbi, x: smallest, algorithm: [k-means, PSO, GA, FFA], where: {scale: standard},
     labels: *names,
     title: The DBI against the smallest cluster, caption: "A point for each run under each reading, on standardised columns."}
  - {name: table-8, kind: copy, from: centers-dfm-scale-standard, title: "Table 8: centres of the DFM groups",
     caption: &run "The first run of FFA on the DBI, then Lloyd. The paper's types are in no order that matches our groups."}
  - {name: table-9, kind: copy, from: centers-living-scale-standard, title: "Table 9: centres of the living groups", caption: *run}
  - {name: table-10, kind: copy, from: centers-meals-scale-standard, title: "Table 10: centres of the meals groups",
     caption: "The first run of FFA on the DBI, then Lloyd. The paper chooses k = 3, and lists four centres."}
