"""Readers and writers. No other package knows a file syntax."""
