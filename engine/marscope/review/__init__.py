"""Correcting gold: the edit log, its store, and the session that a screen draws."""
