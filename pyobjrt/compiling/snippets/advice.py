"""Says what to do about the usual ways in which pasted text fails."""

import re
from collections import Counter

from pyobjrt.compiling.snippets.snippet import Snippet, app_events_in

NEEDS_NO_ARC = "ARC forbids explicit message send"
GIVE_NO_ARC = "This code retains and releases by hand. Give the option --no-arc."
FOR_ERRORS = {
    NEEDS_NO_ARC: GIVE_NO_ARC,
    r"error: .*'(UI[A-Z]\w+|view)'": (
        "There is no UIKit here, and a view controller is a plain NSObject. "
        "Delete the lines that use UIKit."
    ),
    r"error: property '(?!view')\w+' not found on object of type '(Scratch|\w*Controller) \*'": (
        "Declare the property with a line such as: @property (nonatomic, strong) NSString *name;"
    ),
    r"error: variable is not assignable \(missing __block": (
        "A variable among the statements is a local. If it is meant to be a global, make it static."
    ),
    r"error: .*<U\+201[89CD]>": "A web page has made these quotes curly. Type them again.",
}
PLAIN_METHOD = re.compile(r"-\s*\(\s*void\s*\)\s*(\w+)\s*;?\s*\{")
REPEATING_TIMER = re.compile(r"\brepeats\s*:\s*(YES|true)|DISPATCH_SOURCE_TYPE_TIMER")
STARTS_TIMER = re.compile(r"scheduledTimer|addTimer|dispatch_(resume|activate)")
LETS_TIME_PASS = re.compile(
    r"[rR]un(UntilDate|Mode|\])|RunLoopRun|dispatch_after|afterDelay|[sS]leep"
)


def for_errors(diagnostics: str) -> list[str]:
    return [advice for sign, advice in FOR_ERRORS.items() if re.search(sign, diagnostics)]


def for_snippet(snippet: Snippet) -> str:
    """Lines on what was assumed, and on why it may print less than its reader expects."""
    lines = (f"{line}\n" for line in for_assumed_classes(snippet))
    return "".join([*lines, for_idle_methods(snippet), for_repeating_timer(snippet)])


def for_assumed_classes(snippet: Snippet) -> list[str]:
    return [
        f"Nothing declares {name}, so it is taken to be an empty subclass of NSObject."
        for name in sorted(snippet.assumed_classes)
    ]


def for_repeating_timer(snippet: Snippet) -> str:
    code = "\n".join(item.text for item in snippet.items)
    started = (*snippet.statement_items, *filter(app_events_in, snippet.items))
    own = "\n".join(item.text for item in started)
    if not (REPEATING_TIMER.search(own) and STARTS_TIMER.search(own)) or LETS_TIME_PASS.search(
        code
    ):
        return ""
    return (
        "Nothing waits for a repeating timer. To see it fire, add the line: "
        "[NSRunLoop.mainRunLoop runUntilDate:[NSDate dateWithTimeIntervalSinceNow:3]];\n"
    )


def for_idle_methods(snippet: Snippet) -> str:
    """A line for a snippet that is only a method such as `-test`, and so prints nothing."""
    if snippet.statement_items or any(map(app_events_in, snippet.methods)):
        return ""
    mentions = Counter(token.text for item in snippet.items for token in item.tokens)
    found = (PLAIN_METHOD.match(item.text) for item in snippet.methods)
    idle = [each[1] for each in found if each and each[1] != "dealloc" and mentions[each[1]] == 1]
    return f"Nothing calls -{idle[0]}. To run it, add the line: [self {idle[0]}];\n" if idle else ""
