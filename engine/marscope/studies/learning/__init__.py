"""The preset "project": a project's own preset, fitted further on its gold."""
