"""Sequences into rows, and rows into batches of a few shapes."""
