"""LifetimeMachine finds a compiled block that captures self, on one of two paths."""

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import rule, run_state_machine_as_test

import pyobjrt as rt
from pyobjrt.testing import LeakError, LifetimeMachine

Ticker = rt.compile(r"""
#import <Foundation/Foundation.h>

@interface Ticker : NSObject
@property(copy) void (^onTick)(void);
@property long ticks;
@end

@implementation Ticker
- (void)startWithStride:(long)stride {
    __weak Ticker *weakSelf = self;
    if (stride < 10)
        self.onTick = ^{ weakSelf.ticks += stride; };
    else
        self.onTick = ^{ _ticks += stride; };  // the bug: an ivar means self->_ticks
}
- (void)stop { self.onTick = nil; }
@end
""").Ticker


class TickerMachine(LifetimeMachine):
    classes = [Ticker]

    @rule(ticker=LifetimeMachine.objects, stride=st.integers(1, 100))
    def start(self, ticker, stride):
        self[ticker].startWithStride_(stride)

    @rule(ticker=LifetimeMachine.objects)
    def stop(self, ticker):
        self[ticker].stop()


if __name__ == "__main__":
    quick = settings(TickerMachine.TestCase.settings, stateful_step_count=10, derandomize=True)
    try:
        run_state_machine_as_test(TickerMachine, settings=quick)
    except LeakError as error:
        print(error, *error.__notes__, sep="\n")
    else:
        raise SystemExit("the cycle was not found")
