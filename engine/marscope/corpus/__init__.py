"""Documents with their edits applied: what every command loads."""
