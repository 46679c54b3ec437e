"""The parser, and noun phrases with their roles. Only this package knows spaCy's labels."""
