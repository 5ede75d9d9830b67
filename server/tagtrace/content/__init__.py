"""The web as Tagtrace reads it: URL identity, fetching, and HTML to paragraphs."""
