"""Where the `pyobjrt` command starts. cli/ has the rest, and is slow to import."""

import gc
import sys


def main() -> int:
    gc.disable()  # importing makes many objects, and no garbage
    if sys.argv[1:2] == ["run"]:
        from pyobjrt.compiling.repeats import run_if_unchanged

        try:  # noqa: SIM105, as contextlib is slow to import too
            run_if_unchanged(sys.argv[1:])
        except OSError:  # the usual way meets it again, and reports it
            pass
    from pyobjrt import cli

    gc.freeze()
    gc.enable()
    return cli.main()


if __name__ == "__main__":
    sys.exit(main())
