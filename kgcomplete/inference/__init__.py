"""Ranking, confidence, evaluation, completion and explanation."""
