"""The preset `neural`: what a frozen language model adds. Only `encoder` needs the extra."""
