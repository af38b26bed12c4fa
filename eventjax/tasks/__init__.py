"""Tasks: documents to examples and arrays, and a head's output back to documents. No JAX."""
