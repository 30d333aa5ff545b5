"""gdb on a Python process that has compiled code."""

import re
import subprocess
import sys

SCRIPT = '''import pyobjrt as rt
image = rt.compile("""#import <objc/NSObject.h>
@interface Crashing : NSObject @end
@implementation Crashing
- (int)value { return *(volatile int *)0; }
@end""", flags=["-g"])
rt.compile("int later;")
image.Crashing().value()
'''


def test_gdb_shows_the_method_and_line_of_a_crash(write):
    gdb = ["gdb", "-nx", "-batch", "-ex", "run", "-ex", "bt 1", "--args", sys.executable]
    command = [*gdb, write("a.py", SCRIPT)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert re.search(r"#0 .*-\[Crashing value\].*<source>:4", done.stdout)
