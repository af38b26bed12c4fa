"""The models that scikit-learn fits. They are kept and run as plain arrays."""
