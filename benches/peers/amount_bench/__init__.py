"""The parts of the benchmark of amounts."""
