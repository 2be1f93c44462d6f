"""The local server, the neomodel schema, named queries and batched writes."""
