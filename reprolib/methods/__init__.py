"""The two papers' methods and their baselines. `beyond` holds the methods of neither paper."""
