"""A written rubric, compiled once to a Formula Seed and run on many subjects."""
