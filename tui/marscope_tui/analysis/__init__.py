"""Error analysis on the screen: the errors, why not the gold, and the query."""
