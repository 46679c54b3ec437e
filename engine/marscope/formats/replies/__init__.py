"""What a language model replies when it is asked for coreference."""
