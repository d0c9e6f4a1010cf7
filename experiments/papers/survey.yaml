# With a questionnaire of your own: recluster run survey.yaml --data answers=answers.xlsx
name: survey
title: The survey paper
paper:
  authors: Bin Zhao and Jinming Cao
  title: Analysis of Excess Consumption in College Students by KPAG Method during the COVID-19 Pandemic
about: >-
  KPAG reduces 17 graded answers by kernel PCA, with a kernel chosen by a particle swarm, and groups the respondents
  with an ant colony. The questionnaire is unpublished, so this runs on stand-in answers. It shows the method and the
  form of the paper's exhibits, and can neither confirm nor refute its figures. We had the paper's text, but not the
  bodies of its tables.

seed: 1
repeats: 10

study: {use: survey}

datasets:
  - {name: questionnaire, use: survey/answers, scale: standard, k: 3}

# The paper has no Lloyd's iterations after its colony.
algorithms:
  - {name: Gaussian, use: kpag, with: {kernel: gaussian, refine: false}}
  - {name: polynomial, use: kpag, with: {kernel: polynomial, refine: false}}
  - {name: sigma-287, use: kpag, with: {kernel: gaussian, sigma: 287, refine: false}}
  - {name: degree-10, use: kpag, with: {kernel: polynomial, degree: 10, refine: false}}
  - {name: degree-8, use: kpag, with: {kernel: polynomial, degree: 8, refine: false}}
  - {name: k-means, use: kmeans, with: {restarts: 10}}

metrics: [silhouette, dbi]

groups:
  - {algorithm: Gaussian}

claims:
  - {id: swarm-polynomial, source: Conclusion 3, says: The swarm's polynomial kernel parts the groups better than the control,
     algorithm: polynomial, metric: silhouette, beats: degree-10}
  - {id: swarm-gaussian, source: Conclusion 3, says: The swarm's Gaussian kernel parts the groups better than the control,
     algorithm: Gaussian, metric: silhouette, beats: sigma-287}
  - {id: valid-answers, source: Table 1, says: 83 of the 89 answers pass screening,
     cell: {table: screening, row: Kept, column: Answers}, value: 83}
  - id: rank
    source: Table 2
    says: "Online clothing, online skin care and Singles' Day are the three items that go most with total spending"
    cell: {table: spending-correlations, column: Rank}
    across: {cell.row: [Online clothing, Online skin care, Singles' Day]}
    values: [2, 2, 2]
    tolerance: 1   # any rank from 1 to 3
  - {id: best-degree, source: Figure 2, says: The swarm chooses a polynomial kernel of degree 8,
     cell: {table: diagnostics, row: [polynomial, degree], column: value}, value: 8}
  - {id: three-components, source: Figure 2, says: "At degree 8, three components hold 89.6%",
     cell: {table: diagnostics, row: [degree-8, share_3], column: value}, value: 89.6%}
  - {id: two-components, source: Conclusion 2, says: "At degree 8, two components hold 89.6%",
     cell: {table: diagnostics, row: [degree-8, share_2], column: value}, value: 89.6%}
  - {id: pca-components, source: Figure 3, says: Plain PCA needs seven components to hold 85%, value: 7,
     untestable: "it is a property of the unpublished answers; Figure 3 shows the curve of ours"}
  - {id: accuracy, source: Table 4, says: KPAG places 80% of the ten tagged answers rightly,
     cell: {table: tagging, row: all, column: Accuracy}, value: 80%}
  - {id: seconds, source: Experiment and Analysis, says: Training takes 152 s, value: 152,
     untestable: "these are another program's seconds on another machine"}
  - {id: regression, source: Table 4, says: The PCA regression fits monthly spending with 58% accuracy,
     cell: {table: regression, row: R², column: Value}, value: 58%}
  - {id: coefficients, source: Experiment and Analysis, says: "The regression's coefficients are 0.21, 0.0969 and 0.4074 in size",
     untestable: "they depend on the unpublished answers, and on how the components are scaled"}
  - {id: more-accurate, source: Conclusion, says: KPAG is more accurate than the regression,
     untestable: "its 80% is a share of ten answers and the regression's 58% a measure of fit, so the two cannot be compared"}

exhibits:
  - {name: table-1, kind: copy, from: sample-answers, title: "Table 1: some of the answers"}
  - {name: table-2, kind: copy, from: correlations, title: "Table 2: correlations between the items"}
  - {name: table-2-spending, kind: copy, from: spending-correlations, title: "Table 2, continued: what goes with total spending",
     caption: "A published rank of 2 stands for any of the first three."}
  - {name: table-3, kind: settings, algorithm: [Gaussian, polynomial, sigma-287, degree-10, degree-8],
     title: "Table 3: the settings of the swarm and the colony",
     caption: "The paper's are the controls σ = 287 and q = 10, its choice q = 8, 100 ants and 3,000 iterations. The rest are ours."}
  - name: figure-2
    kind: copy
    from: [contributions-sigma-287, contributions-gaussian, contributions-degree-10, contributions-polynomial]
    title: "Figure 2: contributions before and after the swarm"
    caption: A Gaussian kernel this wide is nearly linear, so its curve hides under that of plain PCA.
    labels:
      contributions-sigma-287: Gaussian, the control
      contributions-gaussian: Gaussian, chosen by the swarm
      contributions-degree-10: Polynomial, the control
      contributions-polynomial: Polynomial, chosen by the swarm
  - {name: figure-3, kind: copy, from: contributions-degree-8, title: "Figure 3: the paper's kernel against plain PCA",
     caption: "The paper has 89.6% in three components at q = 8, and needs seven components of plain PCA."}
  - name: figure-4
    kind: copy
    from: [components-degree-8, components-gaussian]
    title: "Figure 4: the three groups"
    caption: A high power spends the components on a few outlying answers.
    labels: {components-degree-8: "Polynomial, q = 8", components-gaussian: "Gaussian, chosen by the swarm"}
  - {name: figure-5, kind: copy, from: regression-fit, title: "Figure 5: spending as the PCA regression fits it"}
  - name: table-4
    kind: claims
    from: [accuracy, regression]
    title: "Table 4: KPAG and the PCA regression"
    caption: >-
      Eight right in ten has a 95% interval of 49% to 94%, which takes in 58%. Ours is with the Gaussian kernel, and
      the regression's "accuracy" is read as R².
    labels: {accuracy: "KPAG, tagged answers placed rightly", regression: "PCA regression, R²"}
