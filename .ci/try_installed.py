"""Tries each way into an installed package. Run it in an empty folder, outside the checkout."""

import re
import subprocess
import sys
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell

import pyobjrt
import pyobjrt.foundation


def shell(command):
    return subprocess.run(command, shell=True, check=True, stdout=subprocess.PIPE, text=True).stdout


assert Path(pyobjrt.__file__).is_relative_to(sys.prefix), pyobjrt.__file__

Path("hello.m").write_text("""
#import <Foundation/Foundation.h>
int main(void) { @autoreleasepool { puts([@"hello" stringByAppendingString:@"!"].UTF8String); } }
""")
assert shell("pyobjrt run hello.m") == "hello!\n"

Path("weak.m").write_text("""#import <Foundation/Foundation.h>
int main(void) {
    id object = [NSObject new];
    __weak id weak = object;
    [weak isProxy];
}
""")
steps = [
    "b weak.m:4",
    "run",
    "objc step",
    "b weak.m:5",
    "c",
    "b -[NSObject isProxy]",
    "c",
    "po $arg1",
]
for options, flag in ("-- -nx -batch", "-ex"), ("--lldb -- -x -b", "-o"):
    if "--no-debuggers" not in sys.argv:
        printed = shell(
            f"pyobjrt debug weak.m {options} " + " ".join(f"{flag} '{each}'" for each in steps)
        )
        place = re.search(r"(weak\.c):(\d+)", printed)
        (source,) = Path(pyobjrt.__file__).parent.rglob(place[1])
        assert source.read_text().splitlines()[int(place[2]) - 1] in printed, printed
        assert "\n<NSObject: 0x" in printed, printed

Path("client.c").write_text("""
#include <objc/runtime.h>
#include <stdio.h>
int main(void) { puts(class_getName(class_getSuperclass(objc_getClass("NSString")))); }
""")
shell("cc $(pyobjrt config --cflags) client.c $(pyobjrt config --libs) -o client")
assert shell("./client") == "NSObject\n"

ipython = InteractiveShell.instance()
ipython.run_line_magic("load_ext", "pyobjrt")
ipython.run_cell("""%%objc
#import <Foundation/Foundation.h>
@interface Answer : NSObject
@end
@implementation Answer
- (int)value { return 42; }
@end
""").raise_error()
assert ipython.user_ns["Answer"]().value() == 42

assert pyobjrt.foundation.ns_from_py("\u00df").uppercaseString == "SS"  # which loads ICU

mapped = {line.split()[-1] for line in Path("/proc/self/maps").read_text().splitlines()}
runtimes = sorted(Path(path).name for path in mapped if "libobjcrt" in path)
assert runtimes == ["libobjcrt-foundation.so", "libobjcrt.so"], runtimes
