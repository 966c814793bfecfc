"""Ports of vendor kernels, each with its host tiling."""
