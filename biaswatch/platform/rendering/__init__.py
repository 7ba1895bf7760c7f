"""Vega-Lite to SVG. It imports nothing heavy, since processes are started for it alone."""
