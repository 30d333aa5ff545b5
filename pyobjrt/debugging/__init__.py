"""gdb and lldb, taught Objective-C.

`objc_extension/` runs inside the debugger, whose Python is the system's and cannot import pyobjrt.
For what needs pyobjrt, it starts `helper.py` in our own Python. `command.py` starts the debugger.
"""
