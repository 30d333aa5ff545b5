"""The benchmarks. Run `python -m bench` from the top of the checkout."""
