"""Finds the research fields that a page names, with their levels, parents and confidence."""

from graphsvc.glossary.extraction.local import CONFIDENT, DOUBTFUL
from graphsvc.glossary.extraction.pages import extract_pages
from graphsvc.glossary.extraction.terms import Term, distinct_terms, extract_terms

__all__ = ["CONFIDENT", "DOUBTFUL", "Term", "distinct_terms", "extract_pages", "extract_terms"]
