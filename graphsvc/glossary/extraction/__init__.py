"""Finds the research fields that a page names, with their levels, parents and confidence."""

from graphsvc.glossary.extraction.pages import CONFIDENT, DOUBTFUL, extract_pages

__all__ = ["CONFIDENT", "DOUBTFUL", "extract_pages"]
