"""One module a stage."""

STAGES = ("ingest", "extract", "frequency", "verify", "validate", "enrich", "disambiguate", "dedupe", "assemble")
