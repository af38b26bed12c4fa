"""Heads: from the tokens' states to a loss, or to arrays that a task decodes."""
