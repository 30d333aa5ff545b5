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
        "Delete the lines that use views."
    ),
    r"error: .*<U\+201[89CD]>": "A web page has made these quotes curly. Type them again.",
}
PLAIN_METHOD = re.compile(r"-\s*\(\s*void\s*\)\s*(\w+)\s*;?\s*\{")


def for_errors(diagnostics: str) -> list[str]:
    return [advice for sign, advice in FOR_ERRORS.items() if re.search(sign, diagnostics)]


def for_idle_methods(snippet: Snippet) -> str:
    """A line for a snippet that is only a method such as `-test`, and so prints nothing."""
    if snippet.statement_items or any(map(app_events_in, snippet.methods)):
        return ""
    mentions = Counter(token.text for item in snippet.items for token in item.tokens)
    found = (PLAIN_METHOD.match(item.text) for item in snippet.methods)
    idle = [each[1] for each in found if each and each[1] != "dealloc" and mentions[each[1]] == 1]
    return f"Nothing calls -{idle[0]}. To run it, add the line: [self {idle[0]}];\n" if idle else ""
