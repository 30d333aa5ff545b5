"""What the source calls a capture or a variable, for images that have debug information."""

from functools import cache

from pyobjrt import _testing


def capture_name(block: int, offset: int) -> str:
    code = _testing.block_code(block)
    return (code and _captures(code).get(offset)) or f"capture at +{offset}"


@cache
def _captures(code: int) -> dict[int, str]:
    from pyobjrt.compiling import loader, symbolizer

    content, offset = loader.debug_content_at(code)
    if not (image := symbolizer.read_image(content)):
        return {}
    path, line = image.place(offset)
    place = f"{symbolizer.from_here(path)}:{line}"
    return {at: f"{name}, captured at {place}" for at, name in image.captures(offset).items()}


def variable_name(address: int) -> str:
    from pyobjrt.compiling import loader, symbolizer

    content, offset = loader.debug_content_at(address)
    image = symbolizer.read_image(content)
    return (image and symbolizer.variable_name(image.function(offset))) or f"at {address:#x}"
