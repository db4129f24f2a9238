"""The `matsci` command: it parses, calls one job or query, and prints."""
