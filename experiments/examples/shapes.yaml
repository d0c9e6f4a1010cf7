# Which algorithm suits which shape? Each repeat draws every dataset again.
title: Six algorithms on the classic shapes
repeats: 5

datasets:
  - {use: blobs, grid: {columns: [2, 10], spread: [1, 3]}}
  - {use: unequal-blobs, grid: {spread: [0.7, 1]}}
  - {use: stretched-blobs, grid: {stretch: [4, 8]}}
  - {use: moons, grid: {spread: [0.05, 0.1]}}
  - {use: rings, grid: {clusters: [2, 3]}}

algorithms:
  - {use: kmeans, with: {restarts: 10}}
  - {use: gmm, with: {restarts: 3}}
  - {name: ward, use: hierarchical}
  - {name: single, use: hierarchical, with: {linkage: single}}
  - use: dbscan
  - use: random

ranking: {metric: ari}
