"""Makes the README's picture of `--step`, beside this file. It needs Chromium and the dev extra."""

import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

HERE = Path(__file__).parent.resolve()
STEP, SIZE = 4, "1200,775"
SOURCE = """\
@interface Dog : NSObject
@property (copy) void (^trick)(void);
@end
@implementation Dog
- (void)dealloc { NSLog(@"gone"); }
@end

Dog *rex = [Dog new];
__weak Dog *weakRex = rex;
NSLog(@"a trick that holds rex weakly");
rex.trick = ^{ NSLog(@"%@ sits", weakRex); };
rex = nil;
"""

with tempfile.TemporaryDirectory() as scratch:
    page, source = Path(scratch, "page.html"), Path(scratch, "step.m")
    source.write_text(SOURCE, encoding="utf-8")
    run = [sys.executable, "-m", "pyobjrt", "run", "--step", page, source]
    subprocess.run(run, check=True)
    # It opens only that page, and its sandbox does not work as root.
    chromium = ["chromium", "--headless", "--no-sandbox", f"--user-data-dir={scratch}/profile"]
    chromium += ["--disable-background-networking", "--hide-scrollbars", f"--window-size={SIZE}"]
    chromium += ["--virtual-time-budget=5000", "--disable-lcd-text"]
    chromium += [f"--screenshot={scratch}/whole.png"]
    subprocess.run([*chromium, f"{page.as_uri()}#{STEP}"], check=True, capture_output=True)
    picture = Image.open(f"{scratch}/whole.png").convert("RGB")
    picture.quantize(128, Image.Quantize.FASTOCTREE).save(HERE / "step.png", optimize=True)
