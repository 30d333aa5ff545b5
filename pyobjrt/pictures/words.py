"""Measuring and shortening text, which may be any that a user could put in a name."""

import unicodedata

LONGEST = 56  # characters of a name or value that are shown


def printable(text: str) -> str:
    """Spells out controls, which could break the markup, move a cursor or reorder a line."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def shorten(text: str, longest: int = LONGEST) -> str:
    """Cuts from the middle, since selectors and addresses differ at either end."""
    text = printable(text)
    if len(text) <= longest:
        return text
    tail = longest // 3
    return f"{text[: longest - tail - 1]}…{text[-tail:]}"


def columns(text: str) -> int:
    """The width in a terminal."""
    if text.isascii():
        return len(text)
    return sum(
        1 + (unicodedata.east_asian_width(each) in "WF")
        for each in text
        if unicodedata.category(each) not in ("Mn", "Me")
    )


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: tuple[str, ...] | list[str], most: int = 4) -> str:
    shown = ", ".join(names[:most]) or "none"
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown


def object_name(class_name: str | None, address: int) -> str:
    if not address:
        return "nil"
    return f"<{class_name} {address:#x}>" if class_name else f"{address:#x}"


def class_title(name: str, is_meta: bool) -> str:
    return f"{name} (meta)" if is_meta else name
