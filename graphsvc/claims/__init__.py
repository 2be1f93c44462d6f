"""Text to candidate claims with exact spans, as PSA bundles. Only a curator admits a claim."""

from graphsvc.claims.extraction import extract_claims, extract_text

__all__ = ["extract_claims", "extract_text"]
