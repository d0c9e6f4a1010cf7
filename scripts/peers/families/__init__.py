"""The rows of the benchmark, one module a family. To add a family, list it here."""

from . import indices, kmeans, pam, pipeline

ROWS = {row.name: row for rows in (kmeans.ROWS, pam.ROWS, indices.ROWS, pipeline.ROWS) for row in rows}
