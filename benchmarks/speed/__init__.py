"""The speed ratios of docs/performance.md. Run as `python -m benchmarks.speed`."""
