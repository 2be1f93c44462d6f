"""Merging without loss: facts, and Roo modes."""
