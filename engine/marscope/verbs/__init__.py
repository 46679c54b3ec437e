"""Verb argument structure from tags and chunks alone (Sarkar and Tripasai 2002)."""
