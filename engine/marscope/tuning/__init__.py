"""Fitting indicator scores to gold."""
