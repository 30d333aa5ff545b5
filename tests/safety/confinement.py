"""Keeps a process that calls random methods from harming anything outside one folder.

The kernel enforces it, so it holds for methods that are yet to be written. Landlock limits which
files can be opened, made or removed. It does not cover a file's mode, owner, times or extended
attributes, so a seccomp filter makes the calls that set those do nothing; it also refuses sockets.
"""

import ctypes
import errno
import fcntl
import os
import platform
import resource
import struct
import sys
import tempfile
from pathlib import Path

LARGEST_FILE = 256 * 2**20
FIRST_PRIVATE_DESCRIPTOR = 500  # far from any number that a step uses

# From <linux/landlock.h>. The system calls have the same numbers on every CPU.
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
EXECUTE, WRITE_FILE, READ_FILE, READ_DIR, REMOVE_DIR, REMOVE_FILE = (1 << bit for bit in range(6))
MAKE_DIR, MAKE_REG, MAKE_SYM, REFER, TRUNCATE = (1 << bit for bit in (7, 8, 12, 13, 14))
EVERY_ACCESS = (1 << 15) - 1
VERSION_WITH_TRUNCATE = 3

READ = EXECUTE | READ_FILE | READ_DIR
# No pipes or devices, which could block a reader.
CHANGE = WRITE_FILE | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_REG | MAKE_SYM | REFER | TRUNCATE
FOR_FILES = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE

# What the interpreter, the compiler and the C library read.
SYSTEM_PATHS = [
    "/usr",
    "/lib",
    "/lib64",
    "/bin",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/proc/self",
]

# The numbers of socket, and of chmod, chown, utime, setxattr and removexattr in all their forms.
NEWEST_SETTERS = [452, 463, 466, 469]
SYSTEM_CALLS = {
    "x86_64": (41, [*range(90, 95), 132, 188, 189, 190, 197, 198, 199, 235, 260, 261, 268, 280]),
    "aarch64": (198, [5, 6, 7, 14, 15, 16, 52, 53, 54, 55, 88]),
}
SET_SECCOMP, SET_NO_NEW_PRIVILEGES, FILTER_MODE = 22, 38, 2
LOAD_NUMBER, JUMP_IF_EQUAL, RETURN, GIVE_ERRNO, ALLOW = 0x20, 0x15, 0x06, 0x50000, 0x7FFF0000

standard_files = []
libc = ctypes.CDLL(None, use_errno=True)


def checked(function, *args):
    result = function(*(ctypes.c_long(each) if isinstance(each, int) else each for each in args))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def limit_paths(accesses):
    if libc.syscall(CREATE_RULESET, None, 0, 1) < VERSION_WITH_TRUNCATE:
        sys.exit("the campaign runs only confined, which needs Linux 6.2 or later, with Landlock")
    rules = checked(libc.syscall, CREATE_RULESET, struct.pack("Q", EVERY_ACCESS), 8, 0)
    for path, access in accesses.items():
        if os.path.exists(path):
            handle = os.open(path, os.O_PATH)
            allowed = access if os.path.isdir(path) else access & FOR_FILES
            checked(libc.syscall, ADD_RULE, rules, 1, struct.pack("=Qi", allowed, handle), 0)
            os.close(handle)
    checked(libc.syscall, RESTRICT_SELF, rules, 0)
    os.close(rules)


def limit_system_calls():
    socket, setters = SYSTEM_CALLS[platform.machine()]
    results = {socket: errno.EACCES} | dict.fromkeys([*setters, *NEWEST_SETTERS], 0)
    steps = [(LOAD_NUMBER, 0, 0, 0)]
    for number, result in results.items():
        steps += [(JUMP_IF_EQUAL, 0, 1, number), (RETURN, 0, 0, GIVE_ERRNO | result)]
    steps.append((RETURN, 0, 0, ALLOW))
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    checked(libc.prctl, SET_SECCOMP, FILTER_MODE, program, 0, 0)


def private_copy(descriptor):
    return fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, FIRST_PRIVATE_DESCRIPTOR)


def go_home():
    """A step may have removed these folders or left them, or closed a standard file."""
    for number, saved in enumerate(standard_files):
        os.dup2(saved, number)
    os.makedirs(os.environ["TMPDIR"], exist_ok=True)
    os.chdir(os.environ["HOME"])


def confine(scratch, output):
    """Call it before there are threads. Standard output and error go to the open file `output`."""
    home = scratch / "home"
    for name in [name for name in os.environ if name.startswith("XDG_")]:
        del os.environ[name]
    os.environ.update(HOME=str(home), TMPDIR=f"{home}/tmp", PYOBJRT_CACHE=f"{scratch}/cache")
    tempfile.tempdir = None
    sys.dont_write_bytecode = True
    with open(os.devnull) as nothing:
        standard_files.extend(private_copy(each.fileno()) for each in (nothing, output, output))
    resource.setrlimit(resource.RLIMIT_FSIZE, (LARGEST_FILE, LARGEST_FILE))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    project = Path(__file__).resolve().parents[2]
    readable = [*SYSTEM_PATHS, sys.prefix, sys.base_prefix, project, *filter(None, sys.path)]
    readable += filter(None, [os.environ.get("COMPILER_PREFIX")])  # of a clang outside those
    checked(libc.prctl, SET_NO_NEW_PRIVILEGES, 1, 0, 0, 0)
    limit_paths(dict.fromkeys(readable, READ) | {os.devnull: FOR_FILES, scratch: READ | CHANGE})
    limit_system_calls()
    go_home()
