"""Sample documents: the texts are model-written and their gold is model-labelled."""
