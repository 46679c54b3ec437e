"""The app's own dark and light colours. Textual's themes work too."""

from textual.theme import Theme

THEMES = (
    Theme(
        "marscope-dark",
        primary="#5b9bd5",
        accent="#4db8d8",
        warning="#e8b339",
        success="#5fbf77",
        error="#ee6a62",
        foreground="#dde1e8",
        background="#15181e",
        surface="#1c2028",
        panel="#252a34",
    ),
    Theme(
        "marscope-light",
        primary="#2f6fb0",
        accent="#0b8ab3",
        warning="#cf8a00",
        success="#2a9d4a",
        error="#d8433a",
        foreground="#1f242c",
        background="#fbfaf7",
        surface="#f3f1ec",
        panel="#e7e4dc",
        dark=False,
    ),
)
