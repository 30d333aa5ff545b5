"""Numbers that were pasted from a device's debugger, and the CPUs that they may come from."""

CPUS = ("x86_64", "arm64", "arm64e")


def check_cpu(cpu: str | None) -> None:
    if cpu is not None and cpu not in CPUS:
        raise ValueError(f"cpu must be one of {', '.join(CPUS)}, not {cpu!r}")


def pasted_word(value: object) -> int | None:
    """An int, or text such as "0x011d800100008275", as 64 bits. None for anything else."""
    if type(value) is str and value.strip()[:2].lower() == "0x":
        value = int(value, 16)
    if type(value) is not int:
        return None
    if not -(1 << 63) <= value < 1 << 64:
        raise ValueError(f"{value:#x} does not fit in 64 bits")
    return value % (1 << 64)


def bits_of(word: int, low: int, width: int) -> int:
    return word >> low & (1 << width) - 1
