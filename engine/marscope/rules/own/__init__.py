"""Rules that users write: how they are read from a file, guarded and added to a preset."""
