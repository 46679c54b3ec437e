"""What a language model adds in the preset `neural`."""
