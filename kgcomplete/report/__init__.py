"""One HTML page about a model, for people who do not use a terminal."""
