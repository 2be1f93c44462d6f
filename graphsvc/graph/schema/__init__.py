"""The neomodel classes of all nodes, one module a job."""
