name: survey
title: The survey paper
about: >-
  KPAG reduces 17 graded answers by kernel PCA, with a kernel chosen by a
  particle swarm, and groups the respondents with an ant colony. The questionnaire is
  unpublished, so this runs on stand-in answers. It shows the method and the form of
  the paper's exhibits, and can neither confirm nor refute its figures. We had the
  paper's text, but not the bodies of its tables.
paper:
  title: >-
    Analysis of Excess Consumption in College Students by KPAG Method during the
    COVID-19 Pandemic
  authors: Bin Zhao and Jinming Cao
seed: 1
repeats: 10
shuffle: true
study:
  use: survey
  with:
    tag_share: 0.036
    generate:
      respondents: 89
      dirt: 0.067
datasets:
- name: questionnaire
  use: survey/answers
  scale: standard
  k: 3
  stand_in: true
algorithms:
- name: Gaussian
  use: kpag
  with:
    kernel: gaussian
    refine: false
    components: 3
    population: 10
    evaluations: 100
    ants: 100
    max_iter: 3000
    evaporation: 0.1
    mutation: 0.01
- name: polynomial
  use: kpag
  with:
    kernel: polynomial
    refine: false
    components: 3
    population: 10
    evaluations: 100
    ants: 100
    max_iter: 3000
    evaporation: 0.1
    mutation: 0.01
- name: sigma-287
  use: kpag
  with:
    kernel: gaussian
    sigma: 287.0
    refine: false
    components: 3
    population: 10
    evaluations: 100
    ants: 100
    max_iter: 3000
    evaporation: 0.1
    mutation: 0.01
- name: degree-10
  use: kpag
  with:
    kernel: polynomial
    degree: 10
    refine: false
    components: 3
    population: 10
    evaluations: 100
    ants: 100
    max_iter: 3000
    evaporation: 0.1
    mutation: 0.01
- name: degree-8
  use: kpag
  with:
    kernel: polynomial
    degree: 8
    refine: false
    components: 3
    population: 10
    evaluations: 100
    ants: 100
    max_iter: 3000
    evaporation: 0.1
    mutation: 0.01
- name: k-means
  use: kmeans
  with:
    restarts: 10
    init: kmeans++
    max_iter: 300
    tol: 0.0
metrics:
- silhouette
- dbi
groups:
- algorithm: Gaussian
claims:
- id: swarm-polynomial
  source: Conclusion 3
  says: The swarm's polynomial kernel parts the groups better than the control
  dataset: questionnaire
  algorithm: polynomial
  metric: silhouette
  beats: degree-10
- id: swarm-gaussian
  source: Conclusion 3
  says: The swarm's Gaussian kernel parts the groups better than the control
  dataset: questionnaire
  algorithm: Gaussian
  metric: silhouette
  beats: sigma-287
- id: valid-answers
  source: Table 1
  says: 83 of the 89 answers pass screening
  cell:
    table: screening
    row: Kept
    column: Answers
  value: "83"
- id: rank-online-clothing
  source: Table 2
  says: >-
    Online clothing, online skin care and Singles' Day are the three items that go
    most with total spending
  cell:
    table: spending-correlations
    row: Online clothing
    column: Rank
  value: "2"
  tolerance: "1"
- id: rank-online-skin-care
  source: Table 2
  says: >-
    Online clothing, online skin care and Singles' Day are the three items that go
    most with total spending
  cell:
    table: spending-correlations
    row: Online skin care
    column: Rank
  value: "2"
  tolerance: "1"
- id: rank-singles-day
  source: Table 2
  says: >-
    Online clothing, online skin care and Singles' Day are the three items that go
    most with total spending
  cell:
    table: spending-correlations
    row: Singles' Day
    column: Rank
  value: "2"
  tolerance: "1"
- id: best-degree
  source: Figure 2
  says: The swarm chooses a polynomial kernel of degree 8
  cell:
    table: diagnostics
    row:
    - polynomial
    - degree
    column: value
  value: "8"
- id: three-components
  source: Figure 2
  says: At degree 8, three components hold 89.6%
  cell:
    table: diagnostics
    row:
    - degree-8
    - share_3
    column: value
  value: 89.6%
- id: two-components
  source: Conclusion 2
  says: At degree 8, two components hold 89.6%
  cell:
    table: diagnostics
    row:
    - degree-8
    - share_2
    column: value
  value: 89.6%
- id: pca-components
  source: Figure 3
  says: Plain PCA needs seven components to hold 85%
  value: "7"
  untestable: it is a property of the unpublished answers; Figure 3 shows the curve of ours
- id: accuracy
  source: Table 4
  says: KPAG places 80% of the ten tagged answers rightly
  cell:
    table: tagging
    row: all
    column: Accuracy
  value: 80%
- id: seconds
  source: Experiment and Analysis
  says: Training takes 152 s
  value: "152"
  untestable: these are another program's seconds on another machine
- id: regression
  source: Table 4
  says: The PCA regression fits monthly spending with 58% accuracy
  cell:
    table: regression
    row: R²
    column: Value
  value: 58%
- id: coefficients
  source: Experiment and Analysis
  says: The regression's coefficients are 0.21, 0.0969 and 0.4074 in size
  untestable: they depend on the unpublished answers, and on how the components are scaled
- id: more-accurate
  source: Conclusion
  says: KPAG is more accurate than the regression
  untestable: >-
    its 80% is a share of ten answers and the regression's 58% a measure of fit, so
    the two cannot be compared
exhibits:
- name: table-1
  kind: copy
  title: "Table 1: some of the answers"
  from: sample-answers
- name: table-2
  kind: copy
  title: "Table 2: correlations between the items"
  from: correlations
- name: table-2-spending
  kind: copy
  title: "Table 2, continued: what goes with total spending"
  caption: A published rank of 2 stands for any of the first three.
  from: spending-correlations
- name: table-3
  kind: settings
  title: "Table 3: the settings of the swarm and the colony"
  caption: >-
    The paper's are the controls σ = 287 and q = 10, its choice q = 8, 100 ants and
    3,000 iterations. The rest are ours.
  algorithm:
  - Gaussian
  - polynomial
  - sigma-287
  - degree-10
  - degree-8
- name: figure-2
  kind: copy
  title: "Figure 2: contributions before and after the swarm"
  caption: >-
    A Gaussian kernel this wide is nearly linear, so its curve hides under that of
    plain PCA.
  from:
  - contributions-sigma-287
  - contributions-gaussian
  - contributions-degree-10
  - contributions-polynomial
  labels:
    contributions-sigma-287: Gaussian, the control
    contributions-gaussian: Gaussian, chosen by the swarm
    contributions-degree-10: Polynomial, the control
    contributions-polynomial: Polynomial, chosen by the swarm
- name: figure-3
  kind: copy
  title: "Figure 3: the paper's kernel against plain PCA"
  caption: >-
    The paper has 89.6% in three components at q = 8, and needs seven components of
    plain PCA.
  from: contributions-degree-8
- name: figure-4
  kind: copy
  title: "Figure 4: the three groups"
  caption: A high power spends the components on a few outlying answers.
  from:
  - components-degree-8
  - components-gaussian
  labels:
    components-degree-8: Polynomial, q = 8
    components-gaussian: Gaussian, chosen by the swarm
- name: figure-5
  kind: copy
  title: "Figure 5: spending as the PCA regression fits it"
  from: regression-fit
- name: table-4
  kind: claims
  title: "Table 4: KPAG and the PCA regression"
  caption: >-
    Eight right in ten has a 95% interval of 49% to 94%, which takes in 58%. Ours
    is with the Gaussian kernel, and the regression's "accuracy" is read as R².
  from:
  - accuracy
  - regression
  labels:
    accuracy: KPAG, tagged answers placed rightly
    regression: PCA regression, R²
