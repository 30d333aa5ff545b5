"""The extension in gdb, which must be version 12 or later."""

from __future__ import annotations

import contextlib
import re
from typing import Any, Callable, Iterator

import gdb

from . import commands, gdb_ivars, helper, stepping
from .debugger import ARGUMENT_REGISTERS, CATCH_FUNCTION, CommandError, Place, Value, quoted
from .methods import Method, method_named
from .syntax import has_string_object, is_name

INTEGERS = (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_CHAR, gdb.TYPE_CODE_BOOL, gdb.TYPE_CODE_ENUM)
QUIET = "with suppress-cli-notifications on -- "


@contextlib.contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except gdb.error as error:
        raise CommandError(str(error)) from None


def prepared(expression: str) -> str:
    if has_string_object(expression):  # gdb 13's own parser crashes on one
        raise CommandError('an @"string" can be used only with po, and not with a C operator')
    return gdb_ivars.with_real_ivars(expression)


def real_frames() -> Iterator[tuple[Any, Any]]:
    """Each frame of the machine's, with the innermost of the calls that are inlined in it."""
    frame = innermost = gdb.newest_frame()
    while frame:
        older = frame.older()
        if frame.type() not in (gdb.INLINE_FRAME, gdb.TAILCALL_FRAME):
            yield frame, innermost
        if frame.type() != gdb.INLINE_FRAME:
            innermost = older
        frame = older


def place_of(frame: Any, innermost: Any, caller: Any) -> Place:
    pc, line, function = frame.pc(), innermost.find_sal(), frame.function()
    name = frame.name() or ""
    section = "" if line.symtab else gdb.execute(f"info symbol {pc}", to_string=True)
    file = line.symtab.objfile if line.symtab else gdb.current_progspace()
    image = gdb.solib_name(pc) or (file.filename if name else "")
    start = int(function.value().address) if function else 0
    return Place(
        pc=pc,
        frame=int(caller.read_register("sp")) if caller else 1 << 64,
        image=image,
        function=name,
        is_stub=" in section .plt" in section,
        line=(line.symtab.filename, line.line) if line.symtab and line.line else None,
        starts_line=line.pc in (0, pc) and gdb.find_pc_line(pc - 1).line != line.line,
        inlined="" if innermost == frame else innermost.name() or "",
        prologue=range(start, (gdb.find_pc_line(start).last or start) + 1) if start else range(0),
    )


class Gdb:
    def __init__(self) -> None:
        self.last_stop: Any = None
        self.is_own_stop = False
        gdb.events.stop.connect(lambda event: setattr(self, "last_stop", event))

    def process_number(self) -> int:
        if not gdb.selected_inferior().pid:
            raise CommandError("The program is not being run.")
        return int(gdb.selected_inferior().pid)

    def read(self, address: int, size: int) -> bytes:
        with plain_errors():
            return bytes(gdb.selected_inferior().read_memory(address, size))

    def write(self, address: int, content: bytes) -> None:
        with plain_errors():
            gdb.selected_inferior().write_memory(address, content)

    def symbol(self, name: str) -> int:
        with contextlib.suppress(gdb.error):
            return int(gdb.parse_and_eval(f"(unsigned long)&{name}"))
        return 0

    def argument(self, index: int) -> int:
        frame = gdb.newest_frame()
        cpu = "aarch64" if "aarch64" in frame.architecture().name() else "x86_64"
        return int(frame.read_register(ARGUMENT_REGISTERS[cpu][index])) % (1 << 64)

    def call(self, function: int, *, alone: bool) -> int:
        if alone and gdb.parameter("non-stop"):
            raise CommandError("this needs every thread to be stopped: set non-stop off")
        settings = ["unwindonsignal on", "language c", *["scheduler-locking on"] * alone]
        command = f"set $_objc_reply = ((unsigned long (*)(void)){function})()"
        enabled = [each for each in gdb.breakpoints() if each.enabled]
        try:
            for each in enabled:
                each.enabled = False
            gdb.execute(
                QUIET + "".join(f"with {each} -- " for each in settings) + command, to_string=True
            )
        except gdb.error as error:
            was_signaled = "signaled while in a function" in str(error)
            raise CommandError(
                "it crashed or was interrupted, and was undone" if was_signaled else str(error)
            ) from None
        finally:
            for each in enabled:
                each.enabled = True
        return int(gdb.convenience_variable("_objc_reply"))

    def evaluate(self, expression: str) -> Value:
        with plain_errors():
            # For an unknown name, gdb's Objective-C calls the runtime, whose lock may be held.
            language = "c" if is_name(expression) else gdb.parameter("language")
            with gdb.with_parameter("language", language):
                value = gdb.parse_and_eval(prepared(expression))
            code = value.type.strip_typedefs().code
            if code == gdb.TYPE_CODE_PTR:
                return Value("pointer", int(value), str(value))
            if code in INTEGERS or code == gdb.TYPE_CODE_FLT:
                return Value("number", int(value) if code in INTEGERS else float(value), str(value))
            return Value("other", 0, str(value))

    def pointer_variables(self) -> Iterator[tuple[str, int, int]]:
        frame = gdb.selected_frame()
        block = frame.block() if frame.function() else None
        while block and not block.is_static:
            for symbol in sorted(block, key=lambda each: (each.line, each.name)):
                if symbol.needs_frame and symbol.type.strip_typedefs().code == gdb.TYPE_CODE_PTR:
                    with contextlib.suppress(gdb.error):  # it may be optimized out
                        value = symbol.value(frame)
                        yield symbol.name, int(value), int(value.address or 0)
            block = block.superblock

    def add_symbols(self, path: str, base: int) -> None:
        gdb.execute(f"with confirm off -- add-symbol-file {quoted(path)} -o {base}", to_string=True)

    def has_symbols_at(self, address: int) -> bool:
        return gdb.solib_name(address) is not None

    def stack(self) -> Iterator[Place]:
        frames = real_frames()
        current = next(frames, None)
        while current:
            caller = next(frames, None)
            yield place_of(*current, caller and caller[0])
            current = caller

    def move(self, command: str) -> bool:
        self.last_stop = None
        gdb.execute(QUIET + command)
        self.is_own_stop = type(self.last_stop) is gdb.StopEvent
        return self.is_own_stop

    def step_instruction(self) -> bool:
        return self.move("stepi")

    def run_to_caller(self) -> bool:
        frames = real_frames()
        caller = (next(frames), next(frames))[1][1]
        caller.select()
        catching = gdb.Breakpoint(CATCH_FUNCTION, internal=True)
        try:
            catching.thread = gdb.selected_thread().global_num
            self.move(f"until *{caller.pc()}")
            if getattr(self.last_stop, "breakpoints", None) == [catching]:
                self.is_own_stop = True
            return self.is_own_stop
        finally:
            catching.delete()

    def show_stop(self, *, with_frame: bool) -> bool:
        if self.last_stop is None:  # it has exited
            return False
        for each in getattr(self.last_stop, "breakpoints", ())[:1]:
            if each.is_valid() and each.expression:
                value = gdb.parse_and_eval(each.expression)
                print(f"\nWatchpoint {each.number}: {each.expression} = {value}")
            else:
                print(
                    f"\nBreakpoint {each.number}, "
                    if each.is_valid()
                    else "\nTemporary breakpoint, ",
                    end="",
                )
        has_source = gdb.newest_frame().find_sal().symtab
        detail = "source-and-location" if with_frame or not has_source else "source-line"
        shown = gdb.execute(f"with print frame-info {detail} -- frame 0", to_string=True)
        print(re.sub(r"^(#0 +)?(0x\w+( in |\t))?", "", shown), end="")
        gdb.execute("display")
        return self.is_own_stop

    def break_on(self, name: str) -> None:
        gdb.execute(f"with breakpoint pending on -- break {name}")


class BuiltInBreakpoint(gdb.Breakpoint):
    method: Method

    def stop(self) -> bool:
        return self.method.is_being_called(debugger)


def replace_pending_method() -> None:
    """After `break`. gdb has left the breakpoint pending if it knows no such method."""
    made = gdb.breakpoints()[-1] if gdb.breakpoints() else None
    if not (made and made.pending and (method := method_named(made.location or ""))):
        return
    listed = gdb.execute(f"info breakpoints {made.number}", to_string=True)
    condition = re.search(r"\bif (.*)", listed)
    if functions := method.functions(debugger):
        print(f"{made.location} is built in, so breakpoint {made.number} becomes:")
        for function in functions:
            added = BuiltInBreakpoint(function, temporary=made.temporary)
            added.method = method
            if condition:
                added.condition = condition[1]
        made.delete()


def rewrite_condition(changed: Any) -> None:
    if changed.condition and changed.type == gdb.BP_BREAKPOINT and not changed.pending:
        listed = gdb.execute(f"info breakpoints {changed.number}", to_string=True)
        if address := re.search(r"0x[0-9a-f]{16}", listed):
            rewritten = gdb_ivars.with_real_ivars(changed.condition, int(address[0], 16))
            if rewritten.count("$ivar") > changed.condition.count("$ivar"):
                changed.condition = rewritten.strip()


def after_break(_: str) -> None:
    replace_pending_method()
    for each in gdb.breakpoints():
        rewrite_condition(each)


def print_value(text: str) -> None:
    """`call` is the same as the `print` that this replaces, but for a result of type void."""
    options, expression = re.fullmatch(r"(?s)((?:-.* -- )?\s*(?:/\w*)?)(.*)", text).groups()  # type: ignore[union-attr]
    gdb.execute(f"call {options} {prepared(expression)}")


def assign(text: str) -> None:
    gdb.parse_and_eval(prepared(text))


def add_command(
    name: str, summary: str, action: Callable[[str], str | None], *, repeats: bool = False
) -> None:
    class Command(gdb.Command):
        __doc__ = summary

        def invoke(self, argument: str, from_tty: bool) -> None:
            if not repeats:
                self.dont_repeat()
            try:
                if printed := action(argument):
                    print(printed)
            except (CommandError, gdb.error) as error:
                raise gdb.GdbError(str(error)) from None

        def complete(self, text: str, word: str | None) -> Any:
            if name == "objc" and " " not in text:
                return [each for each in commands.NAMES if each.startswith(text)]
            return gdb.COMPLETE_EXPRESSION

    Command(name, gdb.COMMAND_RUNNING if name == "step" else gdb.COMMAND_DATA)


debugger = Gdb()


def install(helper_command: list[str], sources: str) -> None:
    if int(re.search(r"(\d+)\.", gdb.VERSION)[1]) < 12:  # type: ignore[index]
        raise gdb.GdbError(f"pyobjrt's extension needs gdb 12 or later, and this is {gdb.VERSION}")
    helper.command[:] = helper_command
    gdb_ivars.install(debugger)
    for name, action in ("print", print_value), ("set variable", assign):
        own_help = gdb.execute(f"help {name}", to_string=True).partition("\n")[2]
        add_command(name, own_help, action, repeats=True)
    add_command("print-object", commands.PO_HELP, lambda text: commands.po(debugger, text))
    add_command(
        "step", commands.STEP_HELP, lambda text: stepping.step(debugger, text), repeats=True
    )
    add_command(
        "objc", commands.OBJC_HELP, lambda text: commands.objc(debugger, text), repeats=True
    )
    add_command(
        "objc-after-break", "Finish a breakpoint on Objective-C. It runs by itself.", after_break
    )
    for name in ("break", "tbreak", "condition"):
        gdb.execute(f"define hookpost-{name}\nobjc-after-break\nend")
    gdb.events.breakpoint_modified.connect(rewrite_condition)  # as when a pending one is found
    gdb.execute("set breakpoint pending on")
    gdb.execute(f"directory {quoted(sources)}", to_string=True)
