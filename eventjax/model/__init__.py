"""A trained model: its network, how it predicts, and how it is scored, saved and loaded."""
