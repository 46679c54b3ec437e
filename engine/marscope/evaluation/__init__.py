"""Answers against gold."""
