name: campus
title: The campus paper
about: "The paper builds three tables from students' card records, and finds that k-means seeded by a fractional-order firefly search (FFA) has a far lower Davies–Bouldin index (DBI) than plain k-means. It does not say what the search minimises, where it starts, or on which scale the index is taken, so we run each reading. A cluster of one outlying student has no spread, which lowers the DBI: read Table 7 together with the cluster sizes under it."
paper:
  title: >-
    Analysis of College Students' Consumption Behavior Data Based on
    Fractional-Order Firefly Optimization Clustering Algorithm
seed: 1
repeats: 20
shuffle: true
split: 0.7
study:
  use: campus
  with:
    purchase_types:
    - 消费
    - 消費
    - purchase
    - spend
    - spending
    - consumption
    canteens:
    - 食堂
    - canteen
    canteen_names:
      第一食堂: First
      第二食堂: Second
      第三食堂: Third
      第四食堂: Fourth
      第五食堂: Fifth
      教师食堂: Staff
    diners: all-cards
    meal_gap: 600
    hours:
      opens: 06:00:00
      breakfast:
      - 06:00:00
      - 09:00:00
      lunch:
      - "11:00:00"
      - "13:00:00"
      dinner:
      - "17:00:00"
      - "20:00:00"
    calendar:
      holidays: "2019-04-05"
      workdays: "2019-04-28"
    months: auto
    frequency: purchases
    surplus: last-balance
    k:
      dfm: elbow
      living: elbow
      meals: elbow
    generate:
      students: 4341
      other_cards: 0.87
      start: "2019-04-01"
      days: 30
      dirt: 0.002
datasets:
- name: dfm
  use: campus/dfm
  scale: none
  k: 4
  grid:
    scale:
    - standard
    - none
- name: living
  use: campus/living
  scale: none
  k: 3
  grid:
    scale:
    - standard
    - none
- name: meals
  use: campus/meals
  scale: none
  k: 3
  grid:
    scale:
    - standard
    - none
algorithms:
- name: k-means
  use: kmeans
  with:
    init: random
    restarts: 1
    max_iter: 300
    tol: 0.0
- name: PSO
  use: pso-kmeans
  with:
    population: 30
    evaluations: 3000
    inertia: 0.72
    cognitive: 1.49
    social: 1.49
  grid:
  - fitness:
    - sse
    init:
    - rows
    refine:
    - true
  - fitness:
    - dbi
    init:
    - box
    refine:
    - true
    - false
- name: GA
  use: ga-kmeans
  with:
    population: 30
    evaluations: 3000
    tournament: 3
    crossover: 0.9
    mutation: 0.1
    spread: 0.1
  grid:
  - fitness:
    - sse
    init:
    - rows
    refine:
    - true
  - fitness:
    - dbi
    init:
    - box
    refine:
    - true
    - false
- name: FFA
  use: ffa-kmeans
  with:
    population: 30
    evaluations: 3000
    order: 0.6
    memory: grunwald
    step: levy
    alpha: 0.2
    beta: 1.0
    gamma: 1.0
  grid:
  - fitness:
    - sse
    init:
    - rows
    refine:
    - true
  - fitness:
    - dbi
    init:
    - box
    refine:
    - true
    - false
- name: restarts
  use: kmeans
  with:
    init: random
    restarts: 100
    max_iter: 300
    tol: 0.0
- name: elbow
  use: kmeans
  k: elbow
  with:
    init: kmeans++
    restarts: 1
    max_iter: 300
    tol: 0.0
metrics:
- dbi
- ch
- sse
groups:
- dataset: dfm
  algorithm: FFA
  where:
    scale: standard
    fitness: dbi
    refine: "true"
- dataset: living
  algorithm: FFA
  where:
    scale: standard
    fitness: dbi
    refine: "true"
- dataset: meals
  algorithm: FFA
  where:
    scale: standard
    fitness: dbi
    refine: "true"
comparisons:
- metric: dbi
  of: FFA
  against:
  - k-means
  - PSO
  - GA
  - restarts
  test: paired-t
  correction: holm
  alpha: 0.05
claims:
- id: beats-kmeans-dfm
  source: Table 7
  says: FFA has a lower DBI than k-means on the DFM table
  dataset: dfm
  algorithm: FFA
  metric: dbi
  beats: k-means
- id: beats-kmeans-living
  source: Table 7
  says: FFA has a lower DBI than k-means on the living table
  dataset: living
  algorithm: FFA
  metric: dbi
  beats: k-means
- id: beats-kmeans-meals
  source: Table 7
  says: FFA has a lower DBI than k-means on the meals table
  dataset: meals
  algorithm: FFA
  metric: dbi
  beats: k-means
- id: beats-searches-dfm
  source: Table 7
  says: FFA has a lower DBI than PSO and GA on the DFM table
  dataset: dfm
  algorithm: FFA
  metric: dbi
  beats:
  - PSO
  - GA
- id: beats-searches-living
  source: Table 7
  says: FFA has a lower DBI than PSO and GA on the living table
  dataset: living
  algorithm: FFA
  metric: dbi
  beats:
  - PSO
  - GA
- id: beats-searches-meals
  source: Table 7
  says: FFA has a lower DBI than PSO and GA on the meals table
  dataset: meals
  algorithm: FFA
  metric: dbi
  beats:
  - PSO
  - GA
- id: dbi-dfm-k-means
  source: Table 7
  says: The DBI of each algorithm on each table
  dataset: dfm
  algorithm: k-means
  metric: dbi
  value: "0.89859"
- id: dbi-dfm-pso
  source: Table 7
  says: The DBI of each algorithm on each table
  dataset: dfm
  algorithm: PSO
  metric: dbi
  value: "0.53351"
- id: dbi-dfm-ga
  source: Table 7
  says: The DBI of each algorithm on each table
  dataset: dfm
  algorithm: GA
  metric: dbi
  value: "0.56867"
- id: dbi-dfm-ffa
  source: Table 7
  says: The DBI of each algorithm on each table
  dataset: dfm
  algorithm: FFA
  metric: dbi
  value: "0.53165"
- id: dbi-living-k-means
  source: Table 7
  says: The DBI of each algorithm on each table
  dataset: living
  algorithm: k-means
  metric: dbi
  value: "0.78934"
- id: dbi-living-pso
  source: Table 7
  says: The DBI of each algorithm on each table
  dataset: living
  algorithm: PSO
  metric: dbi
  value: "0.38183"
- id: dbi-living-ga
  source: Table 7
  says: The DBI of each algorithm on each table
  dataset: living
  algorithm: GA
  metric: dbi
  value: "0.24605"
- id: dbi-living-ffa
  source: Table 7
  says: The DBI of each algorithm on each table
  dataset: living
  algorithm: FFA
  metric: dbi
  value: "0.16071"
- id: dbi-meals-k-means
  source: Table 7
  says: The DBI of each algorithm on each table
  dataset: meals
  algorithm: k-means
  metric: dbi
  value: "0.84562"
- id: dbi-meals-pso
  source: Table 7
  says: The DBI of each algorithm on each table
  dataset: meals
  algorithm: PSO
  metric: dbi
  value: "0.46144"
- id: dbi-meals-ga
  source: Table 7
  says: The DBI of each algorithm on each table
  dataset: meals
  algorithm: GA
  metric: dbi
  value: "0.60607"
- id: dbi-meals-ffa
  source: Table 7
  says: The DBI of each algorithm on each table
  dataset: meals
  algorithm: FFA
  metric: dbi
  value: "0.44335"
- id: count-breakfast-first
  source: Table 2
  says: The number of meals in each canteen
  cell:
    table: meals-by-canteen
    row: Breakfast
    column: First
  value: "11285"
- id: count-breakfast-second
  source: Table 2
  says: The number of meals in each canteen
  cell:
    table: meals-by-canteen
    row: Breakfast
    column: Second
  value: "33075"
- id: count-breakfast-third
  source: Table 2
  says: The number of meals in each canteen
  cell:
    table: meals-by-canteen
    row: Breakfast
    column: Third
  value: "534"
- id: count-breakfast-fourth
  source: Table 2
  says: The number of meals in each canteen
  cell:
    table: meals-by-canteen
    row: Breakfast
    column: Fourth
  value: "124"
- id: count-breakfast-fifth
  source: Table 2
  says: The number of meals in each canteen
  cell:
    table: meals-by-canteen
    row: Breakfast
    column: Fifth
  value: "20594"
- id: count-lunch-first
  source: Table 2
  says: The number of meals in each canteen
  cell:
    table: meals-by-canteen
    row: Lunch
    column: First
  value: "11232"
- id: count-lunch-second
  source: Table 2
  says: The number of meals in each canteen
  cell:
    table: meals-by-canteen
    row: Lunch
    column: Second
  value: "20336"
- id: count-lunch-third
  source: Table 2
  says: The number of meals in each canteen
  cell:
    table: meals-by-canteen
    row: Lunch
    column: Third
  value: "18663"
- id: count-lunch-fourth
  source: Table 2
  says: The number of meals in each canteen
  cell:
    table: meals-by-canteen
    row: Lunch
    column: Fourth
  value: "27879"
- id: count-lunch-fifth
  source: Table 2
  says: The number of meals in each canteen
  cell:
    table: meals-by-canteen
    row: Lunch
    column: Fifth
  value: "22824"
- id: count-dinner-first
  source: Table 2
  says: The number of meals in each canteen
  cell:
    table: meals-by-canteen
    row: Dinner
    column: First
  value: "8703"
- id: count-dinner-second
  source: Table 2
  says: The number of meals in each canteen
  cell:
    table: meals-by-canteen
    row: Dinner
    column: Second
  value: "17025"
- id: count-dinner-third
  source: Table 2
  says: The number of meals in each canteen
  cell:
    table: meals-by-canteen
    row: Dinner
    column: Third
  value: "13370"
- id: count-dinner-fourth
  source: Table 2
  says: The number of meals in each canteen
  cell:
    table: meals-by-canteen
    row: Dinner
    column: Fourth
  value: "22096"
- id: count-dinner-fifth
  source: Table 2
  says: The number of meals in each canteen
  cell:
    table: meals-by-canteen
    row: Dinner
    column: Fifth
  value: "16448"
- id: share-breakfast-first
  source: Figure 5
  says: Each canteen's share of the meals
  cell:
    table: canteen-shares
    row: Breakfast
    column: First
  value: 17.3%
- id: share-breakfast-second
  source: Figure 5
  says: Each canteen's share of the meals
  cell:
    table: canteen-shares
    row: Breakfast
    column: Second
  value: 50.3%
- id: share-breakfast-fifth
  source: Figure 5
  says: Each canteen's share of the meals
  cell:
    table: canteen-shares
    row: Breakfast
    column: Fifth
  value: 31.3%
- id: share-lunch-first
  source: Figure 5
  says: Each canteen's share of the meals
  cell:
    table: canteen-shares
    row: Lunch
    column: First
  value: 11.1%
- id: share-lunch-second
  source: Figure 5
  says: Each canteen's share of the meals
  cell:
    table: canteen-shares
    row: Lunch
    column: Second
  value: 20.1%
- id: share-lunch-third
  source: Figure 5
  says: Each canteen's share of the meals
  cell:
    table: canteen-shares
    row: Lunch
    column: Third
  value: 18.5%
- id: share-lunch-fourth
  source: Figure 5
  says: Each canteen's share of the meals
  cell:
    table: canteen-shares
    row: Lunch
    column: Fourth
  value: 27.6%
- id: share-lunch-fifth
  source: Figure 5
  says: Each canteen's share of the meals
  cell:
    table: canteen-shares
    row: Lunch
    column: Fifth
  value: 22.6%
- id: share-dinner-first
  source: Figure 5
  says: Each canteen's share of the meals
  cell:
    table: canteen-shares
    row: Dinner
    column: First
  value: 11.2%
- id: share-dinner-second
  source: Figure 5
  says: Each canteen's share of the meals
  cell:
    table: canteen-shares
    row: Dinner
    column: Second
  value: 21.9%
- id: share-dinner-third
  source: Figure 5
  says: Each canteen's share of the meals
  cell:
    table: canteen-shares
    row: Dinner
    column: Third
  value: 17.2%
- id: share-dinner-fourth
  source: Figure 5
  says: Each canteen's share of the meals
  cell:
    table: canteen-shares
    row: Dinner
    column: Fourth
  value: 28.5%
- id: share-dinner-fifth
  source: Figure 5
  says: Each canteen's share of the meals
  cell:
    table: canteen-shares
    row: Dinner
    column: Fifth
  value: 21.2%
- id: workday-peaks
  source: Figure 6
  says: Workdays peak at 7:25, 11:50 and 18:00, with lesser peaks at 9:35 and 16:20
  untestable: these times are read off a curve, so compare Figure 6 by eye
- id: rest-day-peaks
  source: Figure 7
  says: >-
    On rest days breakfast is spread from 7:30 to 9:10, lunch peaks at 11:30 to
    12:00, and dinner at 17:00 to 18:30
  untestable: these times are read off a curve, so compare Figure 7 by eye
- id: r-canteens-breakfast
  source: Table 3
  says: A meal's price falls as its count rises, read across canteens
  cell:
    table: pearson-across-canteens
    row: Breakfast
    column: r
  value: "-0.903313"
- id: r-canteens-lunch
  source: Table 3
  says: A meal's price falls as its count rises, read across canteens
  cell:
    table: pearson-across-canteens
    row: Lunch
    column: r
  value: "-0.715571"
- id: r-canteens-dinner
  source: Table 3
  says: A meal's price falls as its count rises, read across canteens
  cell:
    table: pearson-across-canteens
    row: Dinner
    column: r
  value: "-0.346169"
- id: r-cards-breakfast
  source: Table 3
  says: The same, read across diners
  cell:
    table: pearson-across-students
    row: Breakfast
    column: r
  value: "-0.903313"
- id: r-cards-lunch
  source: Table 3
  says: The same, read across diners
  cell:
    table: pearson-across-students
    row: Lunch
    column: r
  value: "-0.715571"
- id: r-cards-dinner
  source: Table 3
  says: The same, read across diners
  cell:
    table: pearson-across-students
    row: Dinner
    column: r
  value: "-0.346169"
- id: k-elbow-on-dfm-scale-standard
  source: Figure 8
  says: The elbow and the CH index choose k = 4, 3 and 3
  cell:
    table: diagnostics
    row: elbow on dfm (scale=standard)
    column: value
  value: "4"
- id: k-elbow-on-living-scale-standard
  source: Figure 8
  says: The elbow and the CH index choose k = 4, 3 and 3
  cell:
    table: diagnostics
    row: elbow on living (scale=standard)
    column: value
  value: "3"
- id: k-elbow-on-meals-scale-standard
  source: Figure 8
  says: The elbow and the CH index choose k = 4, 3 and 3
  cell:
    table: diagnostics
    row: elbow on meals (scale=standard)
    column: value
  value: "3"
- id: dfm-centre-type-1-column-3
  source: Table 8
  says: The centres of the DFM groups
  cell:
    table: centers-dfm-scale-standard
    row: type 1
    column: column 3
  value: "194.84"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: dfm-centre-type-1-column-4
  source: Table 8
  says: The centres of the DFM groups
  cell:
    table: centers-dfm-scale-standard
    row: type 1
    column: column 4
  value: "22.00"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: dfm-centre-type-1-column-5
  source: Table 8
  says: The centres of the DFM groups
  cell:
    table: centers-dfm-scale-standard
    row: type 1
    column: column 5
  value: "2331.90"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: dfm-centre-type-2-column-3
  source: Table 8
  says: The centres of the DFM groups
  cell:
    table: centers-dfm-scale-standard
    row: type 2
    column: column 3
  value: "97.75"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: dfm-centre-type-2-column-4
  source: Table 8
  says: The centres of the DFM groups
  cell:
    table: centers-dfm-scale-standard
    row: type 2
    column: column 4
  value: "77.52"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: dfm-centre-type-2-column-5
  source: Table 8
  says: The centres of the DFM groups
  cell:
    table: centers-dfm-scale-standard
    row: type 2
    column: column 5
  value: "699.47"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: dfm-centre-type-3-column-3
  source: Table 8
  says: The centres of the DFM groups
  cell:
    table: centers-dfm-scale-standard
    row: type 3
    column: column 3
  value: "56.08"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: dfm-centre-type-3-column-4
  source: Table 8
  says: The centres of the DFM groups
  cell:
    table: centers-dfm-scale-standard
    row: type 3
    column: column 4
  value: "24.91"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: dfm-centre-type-3-column-5
  source: Table 8
  says: The centres of the DFM groups
  cell:
    table: centers-dfm-scale-standard
    row: type 3
    column: column 5
  value: "137.48"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: dfm-centre-type-4-column-3
  source: Table 8
  says: The centres of the DFM groups
  cell:
    table: centers-dfm-scale-standard
    row: type 4
    column: column 3
  value: "78.06"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: dfm-centre-type-4-column-4
  source: Table 8
  says: The centres of the DFM groups
  cell:
    table: centers-dfm-scale-standard
    row: type 4
    column: column 4
  value: "57.57"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: dfm-centre-type-4-column-5
  source: Table 8
  says: The centres of the DFM groups
  cell:
    table: centers-dfm-scale-standard
    row: type 4
    column: column 5
  value: "360.70"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: living-centre-type-1-column-3
  source: Table 9
  says: The centres of the living groups
  cell:
    table: centers-living-scale-standard
    row: type 1
    column: column 3
  value: "99.21"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: living-centre-type-1-column-4
  source: Table 9
  says: The centres of the living groups
  cell:
    table: centers-living-scale-standard
    row: type 1
    column: column 4
  value: "8.51"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: living-centre-type-1-column-5
  source: Table 9
  says: The centres of the living groups
  cell:
    table: centers-living-scale-standard
    row: type 1
    column: column 5
  value: "10.30"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: living-centre-type-2-column-3
  source: Table 9
  says: The centres of the living groups
  cell:
    table: centers-living-scale-standard
    row: type 2
    column: column 3
  value: "500.86"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: living-centre-type-2-column-4
  source: Table 9
  says: The centres of the living groups
  cell:
    table: centers-living-scale-standard
    row: type 2
    column: column 4
  value: "42.56"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: living-centre-type-2-column-5
  source: Table 9
  says: The centres of the living groups
  cell:
    table: centers-living-scale-standard
    row: type 2
    column: column 5
  value: "41.65"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: living-centre-type-3-column-3
  source: Table 9
  says: The centres of the living groups
  cell:
    table: centers-living-scale-standard
    row: type 3
    column: column 3
  value: "622.72"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: living-centre-type-3-column-4
  source: Table 9
  says: The centres of the living groups
  cell:
    table: centers-living-scale-standard
    row: type 3
    column: column 4
  value: "227.71"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: living-centre-type-3-column-5
  source: Table 9
  says: The centres of the living groups
  cell:
    table: centers-living-scale-standard
    row: type 3
    column: column 5
  value: "189.54"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: meals-centre-type-1-column-3
  source: Table 10
  says: The centres of the meals groups
  cell:
    table: centers-meals-scale-standard
    row: type 1
    column: column 3
  value: "1.83"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: meals-centre-type-1-column-4
  source: Table 10
  says: The centres of the meals groups
  cell:
    table: centers-meals-scale-standard
    row: type 1
    column: column 4
  value: "93.50"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: meals-centre-type-1-column-5
  source: Table 10
  says: The centres of the meals groups
  cell:
    table: centers-meals-scale-standard
    row: type 1
    column: column 5
  value: "6.00"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: meals-centre-type-1-column-6
  source: Table 10
  says: The centres of the meals groups
  cell:
    table: centers-meals-scale-standard
    row: type 1
    column: column 6
  value: "26.00"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: meals-centre-type-2-column-3
  source: Table 10
  says: The centres of the meals groups
  cell:
    table: centers-meals-scale-standard
    row: type 2
    column: column 3
  value: "6.98"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: meals-centre-type-2-column-4
  source: Table 10
  says: The centres of the meals groups
  cell:
    table: centers-meals-scale-standard
    row: type 2
    column: column 4
  value: "4.67"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: meals-centre-type-2-column-5
  source: Table 10
  says: The centres of the meals groups
  cell:
    table: centers-meals-scale-standard
    row: type 2
    column: column 5
  value: "138.33"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: meals-centre-type-2-column-6
  source: Table 10
  says: The centres of the meals groups
  cell:
    table: centers-meals-scale-standard
    row: type 2
    column: column 6
  value: "19.00"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: meals-centre-type-3-column-3
  source: Table 10
  says: The centres of the meals groups
  cell:
    table: centers-meals-scale-standard
    row: type 3
    column: column 3
  value: "3.13"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: meals-centre-type-3-column-4
  source: Table 10
  says: The centres of the meals groups
  cell:
    table: centers-meals-scale-standard
    row: type 3
    column: column 4
  value: "7.18"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: meals-centre-type-3-column-5
  source: Table 10
  says: The centres of the meals groups
  cell:
    table: centers-meals-scale-standard
    row: type 3
    column: column 5
  value: "6.88"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: meals-centre-type-3-column-6
  source: Table 10
  says: The centres of the meals groups
  cell:
    table: centers-meals-scale-standard
    row: type 3
    column: column 6
  value: "66.27"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: meals-centre-type-4-column-3
  source: Table 10
  says: The centres of the meals groups
  cell:
    table: centers-meals-scale-standard
    row: type 4
    column: column 3
  value: "3.71"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: meals-centre-type-4-column-4
  source: Table 10
  says: The centres of the meals groups
  cell:
    table: centers-meals-scale-standard
    row: type 4
    column: column 4
  value: "8.09"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: meals-centre-type-4-column-5
  source: Table 10
  says: The centres of the meals groups
  cell:
    table: centers-meals-scale-standard
    row: type 4
    column: column 5
  value: "7.58"
  untestable: they are of one random run, and its groups cannot be paired with ours
- id: meals-centre-type-4-column-6
  source: Table 10
  says: The centres of the meals groups
  cell:
    table: centers-meals-scale-standard
    row: type 4
    column: column 6
  value: "32.03"
  untestable: they are of one random run, and its groups cannot be paired with ours
exhibits:
- name: table-2
  kind: copy
  title: "Table 2: meals in each canteen"
  caption: >-
    Generated records follow the paper's sizes, shares and peak times, so their
    agreement is no evidence.
  from: meals-by-canteen
- name: figure-5
  kind: copy
  title: "Figure 5: each canteen's share of the meals"
  from: canteen-shares-chart
- name: figure-5-shares
  kind: copy
  title: The shares of Figure 5
  from: canteen-shares
- name: figure-6
  kind: copy
  title: "Figure 6: meals through a workday"
  caption: The paper's peaks are at 7:25, 11:50 and 18:00.
  from: workday-curves
- name: figure-7
  kind: copy
  title: "Figure 7: meals through a rest day"
  caption: The paper finds a longer and lower peak at breakfast.
  from: rest-day-curves
- name: table-3
  kind: copy
  title: "Table 3: price against count, across canteens"
  caption: The paper does not say what its pairs are. With so few, an interval is wide.
  from: pearson-across-canteens
- name: table-3-diners
  kind: copy
  title: Table 3, read across diners
  from: pearson-across-students
- name: figure-8
  kind: copy
  title: "Figure 8: choosing k"
  caption: The paper chooses 4, 3 and 3, which every other exhibit here uses.
  from:
  - choosing-k-dfm-scale-standard
  - choosing-k-living-scale-standard
  - choosing-k-meals-scale-standard
  labels:
    choosing-k-dfm-scale-standard: dfm
    choosing-k-living-scale-standard: living
    choosing-k-meals-scale-standard: meals
- name: table-7
  kind: pivot
  title: "Table 7: the Davies–Bouldin index"
  caption: "On the training rows; lower is better. A reading says what the search minimises, and whether Lloyd's iterations follow, as in the paper's Algorithm 2. A search on the SSE starts on rows, and one on the DBI anywhere in the columns' ranges. \"restarts\" is our addition: the best of 100 plain k-means starts."
  metric: dbi
  algorithm:
  - k-means
  - PSO
  - GA
  - FFA
  - restarts
  labels:
    "fitness=sse, init=rows, refine=true": SSE, then Lloyd
    "fitness=dbi, init=box, refine=true": DBI, then Lloyd
    "fitness=dbi, init=box, refine=false": DBI alone
    none: raw
    dfm (scale=standard): dfm, standardised
    living (scale=standard): living, standardised
    meals (scale=standard): meals, standardised
    dfm (scale=none): dfm, raw
    living (scale=none): living, raw
    meals (scale=none): meals, raw
    dbi: DBI
    smallest: students in the smallest cluster
- name: table-7-sizes
  kind: pivot
  title: The smallest cluster behind each score of Table 7
  caption: Students, among the training rows.
  metric: smallest
  algorithm:
  - k-means
  - PSO
  - GA
  - FFA
  - restarts
  labels:
    "fitness=sse, init=rows, refine=true": SSE, then Lloyd
    "fitness=dbi, init=box, refine=true": DBI, then Lloyd
    "fitness=dbi, init=box, refine=false": DBI alone
    none: raw
    dfm (scale=standard): dfm, standardised
    living (scale=standard): living, standardised
    meals (scale=standard): meals, standardised
    dfm (scale=none): dfm, raw
    living (scale=none): living, raw
    meals (scale=none): meals, raw
    dbi: DBI
    smallest: students in the smallest cluster
- name: figure-9
  kind: bars
  title: "Figure 9: the Davies–Bouldin index"
  caption: Means with their 95% intervals, on standardised columns.
  metric: dbi
  algorithm:
  - k-means
  - PSO
  - GA
  - FFA
  where:
    scale: standard
  labels:
    "fitness=sse, init=rows, refine=true": SSE, then Lloyd
    "fitness=dbi, init=box, refine=true": DBI, then Lloyd
    "fitness=dbi, init=box, refine=false": DBI alone
    none: raw
    dfm (scale=standard): dfm, standardised
    living (scale=standard): living, standardised
    meals (scale=standard): meals, standardised
    dfm (scale=none): dfm, raw
    living (scale=none): living, raw
    meals (scale=none): meals, raw
    dbi: DBI
    smallest: students in the smallest cluster
- name: figure-9-sizes
  kind: scatter
  title: The DBI against the smallest cluster
  caption: A point for each run under each reading, on standardised columns.
  metric: dbi
  algorithm:
  - k-means
  - PSO
  - GA
  - FFA
  where:
    scale: standard
  x: smallest
  labels:
    "fitness=sse, init=rows, refine=true": SSE, then Lloyd
    "fitness=dbi, init=box, refine=true": DBI, then Lloyd
    "fitness=dbi, init=box, refine=false": DBI alone
    none: raw
    dfm (scale=standard): dfm, standardised
    living (scale=standard): living, standardised
    meals (scale=standard): meals, standardised
    dfm (scale=none): dfm, raw
    living (scale=none): living, raw
    meals (scale=none): meals, raw
    dbi: DBI
    smallest: students in the smallest cluster
- name: table-8
  kind: copy
  title: "Table 8: centres of the DFM groups"
  caption: >-
    The first run of FFA on the DBI, then Lloyd. The paper's types are in no order
    that matches our groups.
  from: centers-dfm-scale-standard
- name: table-9
  kind: copy
  title: "Table 9: centres of the living groups"
  caption: >-
    The first run of FFA on the DBI, then Lloyd. The paper's types are in no order
    that matches our groups.
  from: centers-living-scale-standard
- name: table-10
  kind: copy
  title: "Table 10: centres of the meals groups"
  caption: >-
    The first run of FFA on the DBI, then Lloyd. The paper chooses k = 3, and lists
    four centres.
  from: centers-meals-scale-standard
