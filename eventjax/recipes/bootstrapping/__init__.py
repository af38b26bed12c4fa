"""The parts of bootstrapping: from unlabelled text to added examples and new pairs."""
