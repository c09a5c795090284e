"""A year in a club: `python -m benchmarks.soak`."""
