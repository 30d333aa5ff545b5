"""LifetimeMachine finds a delegate that should have been weak, and shrinks the way to it."""

from hypothesis import settings
from hypothesis.stateful import rule, run_state_machine_as_test

import pyobjrt as rt
from pyobjrt.testing import LeakError, LifetimeMachine


class Download(rt.NSObject):
    delegate = rt.objc_property()  # the bug: this needs weak=True


class Screen(rt.NSObject):
    _download = rt.objc_ivar()

    @rt.objc_method
    def refresh(self) -> None:
        self._download = Download()
        self._download.delegate = self

    @rt.objc_method
    def finish(self) -> None:
        self._download = None


class ScreenMachine(LifetimeMachine):
    classes = [Screen]

    @rule(screen=LifetimeMachine.objects)
    def refresh(self, screen):
        self[screen].refresh()

    @rule(screen=LifetimeMachine.objects)
    def finish(self, screen):
        self[screen].finish()


if __name__ == "__main__":
    quick = settings(ScreenMachine.TestCase.settings, stateful_step_count=10, derandomize=True)
    try:
        run_state_machine_as_test(ScreenMachine, settings=quick)
    except LeakError as error:
        print(error, *error.__notes__, sep="\n")
    else:
        raise SystemExit("the cycle was not found")
