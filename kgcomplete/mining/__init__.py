"""Finding the rules that a graph follows, from the geometry of its vectors and from counts."""
