"""Words in context, from a frozen transformer of BERT's layout."""
