"""Ways to a model that are built on the core, which knows none of them."""
