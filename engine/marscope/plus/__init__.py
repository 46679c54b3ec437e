"""The preset `plus`: further indicators, and a wider window."""
