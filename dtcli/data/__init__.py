"""Schemas and tables: reading, writing and sampling rows."""
