"""The terminal app and the command line. They draw what the engine works out."""
