"""The rows of the benchmark, one module a family. To add a family, list it here."""

from . import dbscan, hierarchical, indices, kmeans, pam, pipeline

FAMILIES = (kmeans, pam, dbscan, hierarchical, indices, pipeline)
ROWS = {row.name: row for family in FAMILIES for row in family.ROWS}
