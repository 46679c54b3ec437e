"""Gold or answers, written in the field's formats. Each writer patches lines: the source's own,
or those of a bare file that it has made."""
