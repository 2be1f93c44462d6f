"""The crawler: a site's most promising pages, fetched politely and kept as snapshots."""
