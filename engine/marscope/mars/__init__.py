"""MARS (Mitkov, Evans and Orasan 2002): candidates, filters, indicators and the resolver."""
