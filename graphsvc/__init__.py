"""Institutions' web pages in, a four-level glossary of research fields out. Each command has a function here."""
