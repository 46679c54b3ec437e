"""The preset `plus`: further indicators, and a wider window.

An indicator that depends on the text alone sums a few facets. A facet returns its outcome in words,
which is also its reason; the scores are fitted, apart for "he" and "she", for "it" and for "they".
"""
