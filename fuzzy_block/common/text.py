"""Text that came from a user or a file."""


def printable(text: str) -> str:
    """Without control characters, which would steer a terminal or damage an SVG file."""
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() else " " for letter in text)
