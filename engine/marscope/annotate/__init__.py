"""A review in progress: the session, its cursor, and the case that the user decides."""
