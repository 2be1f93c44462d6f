"""Normalising, sameness, embeddings and parsing, as pure functions."""
