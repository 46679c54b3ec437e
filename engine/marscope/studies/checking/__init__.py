"""What is probably wrong in gold, each with its mend."""
