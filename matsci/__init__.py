"""MatSci Curator's domain: labels, text, formats and models, with no database and no web."""
