"""Writing gold with its edits, or the resolver's answers, as files."""
