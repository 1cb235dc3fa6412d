"""One training loop for both backends, with its sampling, losses, recipes and devices."""
