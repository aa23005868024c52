"""Training, evaluation and benchmarks: `python -m training --help`."""
