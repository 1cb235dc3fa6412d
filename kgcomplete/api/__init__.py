"""The public Python API. The command line is a thin layer over it."""
