"""Encoders: from a batch of packed sentences to a state for each token."""
