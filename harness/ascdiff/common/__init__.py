"""Errors and file handling, which every layer uses."""
