"""Measures the harness by how many mechanical edits to the originals it catches."""
