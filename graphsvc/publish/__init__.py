"""A glossary goes out: SKOS and other exports, checks on them, the report and the signed manifest."""
