"""Benchmarks. Each NAME_bench.py has a function run(bench), which takes a bench.measure.Bench."""
