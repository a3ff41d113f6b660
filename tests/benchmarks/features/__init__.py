"""Times every feature on a small store and on ten times the usual: python -m tests.benchmarks.features --help"""
