"""Compiles, simulates and checks TileLang kernels from Python. See docs/python.md."""
