"""A document's mentions and entities: those of gold, with the resolver's proposals attached."""
