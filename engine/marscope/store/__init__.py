"""The log of edits on disk: its records, their anchors in the text, and their safekeeping."""
