"""Fitting a network: `fit.py` shows a whole run. Nothing here knows a task by name."""
