"""The Objective-C commands of gdb and lldb.

This runs in the debugger's own Python, which may be as old as 3.8. It is imported as a top-level
package, and must import nothing of pyobjrt. `in_gdb` and `in_lldb` each adapt a debugger to
`debugger.Debugger`, and the other modules are written against that alone.
"""
