"""What the end-to-end tests and the benchmarks share. docs/testing.md shows how the pieces fit."""
