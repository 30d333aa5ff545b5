"""What the source calls a capture, a variable or a line, for images that have debug information."""

from functools import cache

from pyobjrt import _testing


def capture_name(block: int, offset: int) -> str:
    code = _testing.block_code(block)
    return (code and _capture(code, offset)) or f"capture at +{offset}"


@cache
def _capture(code: int, place: int) -> str | None:
    from pyobjrt.compiling import loader, symbolizer

    content, offset = loader.debug_content_at(code)
    if not (image := symbolizer.read_image(content)) or not (name := image.capture(offset, place)):
        return None
    path, line = image.place(offset)
    return f"{name}, captured at {symbolizer.from_here(path)}:{line}"


def compiled_line(return_address: int) -> str | None:
    """Such as "Pet.m:12 in -[Pet keep]"."""
    from pyobjrt.compiling import loader, symbolizer

    content, offset = loader.debug_content_at(return_address)
    image = symbolizer.read_image(content)
    return (image and symbolizer.line_at(image, offset - 1, symbolizer.from_here)) or None


def places_text(filename: str | None, lineno: int | None, compiled: str | None) -> str:
    return ", from ".join(filter(None, [compiled, filename and f"{filename}:{lineno}"]))


def variable_name(address: int) -> str:
    from pyobjrt.compiling import loader, symbolizer

    content, offset = loader.debug_content_at(address)
    image = symbolizer.read_image(content)
    return (image and symbolizer.variable_name(image.function(offset))) or f"at {address:#x}"
