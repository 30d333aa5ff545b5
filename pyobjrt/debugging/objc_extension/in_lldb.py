"""The extension in lldb, whose own support for Objective-C works only on Apple's platforms."""

from __future__ import annotations

import os
from typing import Any, Callable, Iterator, Mapping

import lldb

from . import commands, helper, lldb_ivars, stepping
from .debugger import ARGUMENT_REGISTERS, CATCH_FUNCTION, CommandError, Place, Value, quoted
from .methods import Method, method_named

READING_TIMEOUT = 30_000_000  # microseconds; a stopped thread may hold a lock that is not lifted
CATCHING = "pyobjrt_step"
built_in_breakpoints: dict[int, Method] = {}


def check(error: Any) -> None:
    if error.Fail():
        raise CommandError((error.GetCString() or "it failed").replace("error: ", "", 1).strip())


def address_in(pointer: Any) -> int:
    """As a number, a block is zero to lldb."""
    return int(pointer.GetData().GetAddress(lldb.SBError(), 0))


def place_of(frame: Any, innermost: Any, target: Any) -> Place:
    address, entry, function = frame.GetPCAddress(), innermost.GetLineEntry(), frame.GetFunction()
    start = function.GetStartAddress().GetLoadAddress(target) if function else 0
    return Place(
        pc=frame.GetPC(),
        frame=frame.GetCFA(),
        image=frame.GetModule().GetFileSpec().fullpath or "",
        function=function.GetName() or frame.GetFunctionName() or "",
        is_stub=(address.GetSection().GetName() or "").startswith(".plt"),
        line=(entry.GetFileSpec().fullpath, entry.GetLine()) if entry and entry.GetLine() else None,
        starts_line=target.ResolveLoadAddress(frame.GetPC() - 1).GetLineEntry().GetLine()
        != entry.GetLine(),
        inlined=innermost.GetFunctionName() if innermost.IsInlined() else "",
        prologue=range(start, start + max(function.GetPrologueByteSize(), 1))
        if start
        else range(0),
    )


class Lldb:
    """It serves one command."""

    def __init__(self, target: Any, thread: Any, result: Any = None) -> None:
        self.target, self.process, self.thread, self.result = (
            target,
            target.GetProcess(),
            thread,
            result,
        )
        self.was_interrupted = False

    def run(self, command: str) -> None:
        inner = lldb.SBCommandReturnObject()
        self.target.GetDebugger().GetCommandInterpreter().HandleCommand(command, inner)
        if not inner.Succeeded():
            raise CommandError((inner.GetError() or "").replace("error: ", "", 1).strip())
        if inner.GetOutput():
            self.result.AppendMessage(inner.GetOutput().rstrip())

    def process_number(self) -> int:
        if self.process.GetState() != lldb.eStateStopped:
            raise CommandError("there is no stopped process")
        return int(self.process.GetProcessID())

    def read(self, address: int, size: int) -> bytes:
        error = lldb.SBError()
        content = self.process.ReadMemory(address, size, error)
        check(error)
        return bytes(content)

    def write(self, address: int, content: bytes) -> None:
        error = lldb.SBError()
        self.process.WriteMemory(address, content, error)
        check(error)

    def symbol(self, name: str) -> int:
        found = (each.GetSymbol().GetStartAddress() for each in self.target.FindSymbols(name))
        addresses = (each.GetLoadAddress(self.target) for each in found if each)
        return next((each for each in addresses if each != lldb.LLDB_INVALID_ADDRESS), 0)

    def argument(self, index: int) -> int:
        if not self.thread:
            raise CommandError("there is no stopped process")
        name = ARGUMENT_REGISTERS[self.target.GetTriple().partition("-")[0]][index]
        return int(self.thread.GetFrameAtIndex(0).FindRegister(name).GetValueAsUnsigned())

    def value_of(self, expression: str, options: Any) -> Any:
        self.process_number()
        options.SetIgnoreBreakpoints(True)
        options.SetUnwindOnError(True)
        options.SetSuppressPersistentResult(True)
        value = self.thread.GetSelectedFrame().EvaluateExpression(expression, options)
        check(value.GetError())
        return value

    def call(self, function: int, *, alone: bool) -> int:
        options = lldb.SBExpressionOptions()
        options.SetTrapExceptions(False)
        options.SetTryAllThreads(not alone)
        options.SetTimeoutInMicroSeconds(READING_TIMEOUT if alone else 0)
        return int(
            self.value_of(f"((unsigned long (*)(void)){function})()", options).GetValueAsUnsigned()
        )

    def evaluate(self, expression: str) -> Value:
        value = self.value_of(expression, lldb.SBExpressionOptions())
        flags = value.GetType().GetCanonicalType().GetTypeFlags()
        text = " ".join(filter(None, [value.GetValue(), value.GetSummary()]))
        if flags & lldb.eTypeIsPointer:
            return Value("pointer", address_in(value), text)
        if flags & lldb.eTypeIsFloat and flags & lldb.eTypeIsScalar:
            return Value("number", float(value.GetValue()), text)
        if flags & (lldb.eTypeIsScalar | lldb.eTypeIsEnumeration):
            is_signed = flags & (lldb.eTypeIsSigned | lldb.eTypeIsEnumeration)
            return Value(
                "number",
                value.GetValueAsSigned() if is_signed else value.GetValueAsUnsigned(),
                text,
            )
        return Value("other", 0, str(value).partition(" = ")[2].rstrip())

    def pointer_variables(self) -> Iterator[tuple[str, int, int]]:
        for each in self.thread.GetSelectedFrame().GetVariables(True, True, False, True):
            if each.GetType().GetCanonicalType().GetTypeFlags() & lldb.eTypeIsPointer:
                yield (
                    each.GetName(),
                    address_in(each),
                    each.AddressOf().GetValueAsUnsigned(),
                )

    def add_symbols(self, path: str, base: int) -> None:
        # lldb may have made a module of what it could read from memory, which has no symbols.
        if from_memory := self.target.ResolveLoadAddress(base).GetModule():
            self.target.ClearModuleLoadAddress(from_memory)
            self.target.RemoveModule(from_memory)
        check(self.target.SetModuleLoadAddress(self.target.AddModule(path, None, None), base))

    def has_symbols_at(self, address: int) -> bool:
        return bool(self.target.ResolveLoadAddress(address).GetModule().GetNumSymbols())

    def real_frames(self) -> Iterator[tuple[Any, Any]]:
        """Each frame of the machine's, with the innermost of the calls that are inlined in it."""
        innermost, index = None, 0
        while frame := self.thread.GetFrameAtIndex(index):
            innermost, index = innermost or frame, index + 1
            if not frame.IsInlined():
                if not frame.IsArtificial():
                    yield frame, innermost
                innermost = None

    def stack(self) -> Iterator[Place]:
        return (place_of(*each, self.target) for each in self.real_frames())

    def moved(self, own_breakpoint: int = 0) -> bool:
        reason = self.thread.GetStopReason()
        is_own = (
            reason == lldb.eStopReasonBreakpoint
            and self.thread.GetStopReasonDataAtIndex(0) == own_breakpoint
        )
        self.was_interrupted = not (
            is_own or reason in (lldb.eStopReasonPlanComplete, lldb.eStopReasonTrace)
        )
        return not self.was_interrupted

    def step_instruction(self) -> bool:
        self.thread.StepInstruction(False)
        return self.moved()

    def catching_breakpoint(self) -> Any:
        """One serves every step. It is not listed, and commands for all breakpoints pass it by."""
        found = lldb.SBBreakpointList(self.target)
        self.target.FindBreakpointsByName(CATCHING, found)
        if found.GetSize():
            return found.GetBreakpointAtIndex(0)
        name = lldb.SBBreakpointName(self.target, CATCHING)
        for permit in (name.SetAllowList, name.SetAllowDelete, name.SetAllowDisable):
            permit(False)
        added = self.target.BreakpointCreateByName(CATCH_FUNCTION)
        added.AddName(CATCHING)
        return added

    def run_to_caller(self) -> bool:
        catching = self.catching_breakpoint()
        catching.SetEnabled(True)
        catching.SetThreadID(self.thread.GetThreadID())
        try:
            self.thread.StepOutOfFrame(next(self.real_frames())[0])
            return self.moved(catching.GetID())
        finally:
            catching.SetEnabled(False)

    def show_stop(self, *, with_frame: bool) -> bool:
        self.run("process status" if self.was_interrupted else "frame select 0")
        return not self.was_interrupted

    def break_on(self, name: str) -> None:
        method = method_named(name)
        functions = (
            method.functions(self)
            if method and not self.target.FindFunctions(name).GetSize()
            else []
        )
        if not (method and functions):
            self.run(f"_regexp-break {name}")
            return
        options = " ".join(f"--name {function}" for function in functions)
        self.run(f"breakpoint set --skip-prologue false {options}")
        added = self.target.GetBreakpointAtIndex(self.target.GetNumBreakpoints() - 1)
        built_in_breakpoints[added.GetID()] = method
        added.SetScriptCallbackFunction(f"{__name__}.is_method_being_called")


def is_method_being_called(frame: Any, location: Any, _: object) -> bool:
    breakpoint, thread = location.GetBreakpoint(), frame.GetThread()
    return built_in_breakpoints[breakpoint.GetID()].is_being_called(
        Lldb(breakpoint.GetTarget(), thread)
    )


def add_command(
    debugger: Any, name: str, summary: str, action: Callable[[Lldb, str], str | None]
) -> None:
    def command(debugger: Any, text: str, context: Any, result: Any, _: object) -> None:
        was_async = debugger.GetAsync()
        debugger.SetAsync(False)
        try:
            if printed := action(Lldb(context.GetTarget(), context.GetThread(), result), text):
                result.AppendMessage(printed)
        except CommandError as error:
            result.SetError(str(error))
        finally:
            debugger.SetAsync(was_async)

    command.__doc__ = summary
    globals()[f"command_{name}"] = command  # lldb finds it by name
    run_quietly(debugger, f"command unalias {name}")
    debugger.HandleCommand(
        f'command script add -h "{summary.splitlines()[0]}" -f {__name__}.command_{name} {name}'
    )


def run_quietly(debugger: Any, command: str) -> None:
    debugger.GetCommandInterpreter().HandleCommand(command, lldb.SBCommandReturnObject())


def install(
    helper_command: list[str], sources: str, debugger: Any, restored: Mapping[str, str | None]
) -> None:
    """`restored` has the variables that were changed so that lldb could start its Python."""
    helper.command[:] = helper_command
    for name, value in restored.items():
        os.environ.pop(name, None) if value is None else os.environ.update({name: value})
    add_command(debugger, "po", commands.PO_HELP, commands.po)
    add_command(debugger, "objc", commands.OBJC_HELP, commands.objc)
    add_command(
        debugger,
        "b",
        "Set a breakpoint, as _regexp-break does, or on a built-in method.",
        Lldb.break_on,
    )
    for name in ("s", "step"):
        add_command(debugger, name, commands.STEP_HELP, stepping.step)
    lldb_ivars.Ivars.memory_of = lambda target: Lldb(target, None)
    run_quietly(debugger, f"target stop-hook add -P {lldb_ivars.__name__}.ClassFinder")
    debugger.HandleCommand(f"settings append target.source-map csrc {quoted(f'{sources}/csrc')}")
