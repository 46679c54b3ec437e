"""Naming entities, and replacing pronouns by those names."""
