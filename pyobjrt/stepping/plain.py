"""A page's steps as text, for a terminal and for wherever scripts and styles are stripped."""

from collections.abc import Iterator
from html import escape
from typing import Any

from pyobjrt.pictures.words import counted, printable, shorten

MOST_STEPS, MOST_ROWS, LONGEST_LINE = 80, 30, 100


def node_lines(nodes: list[dict[str, Any]], step: int, indent: str) -> Iterator[str]:
    """Those of this step, under whatever they are nested in."""
    for node in nodes:
        children = node.get("children", []) if node.get("open") else []
        within = list(node_lines(children, step, indent + "  "))
        if within or node["step"] == step:
            yield indent + node["text"] + (f"  ({node['name']})" if node.get("name") else "")
            yield from within


def step_lines(data: dict[str, Any], number: int) -> Iterator[str]:
    step = data["steps"][number]
    heading = f"Thread {step['thread']}: " * bool(step["thread"]) + step["title"]
    if step["marked"] and step["title"].startswith("Line"):
        file, line, _ = step["stack"][-1]
        source = data["sources"][file]
        code = "".join(source["lines"][line - source["first"] :][:1]).strip().expandtabs(1)
        heading += f":  {shorten(code, LONGEST_LINE)}"
    yield heading
    rows = list(node_lines(data["trees"][step["tree"]], number, "    "))
    yield from rows[:MOST_ROWS]
    yield from [f"    … {len(rows) - MOST_ROWS:,} more"] * (len(rows) > MOST_ROWS)
    values = (row for frame in step["variables"] for row in frame["rows"])
    yield from dict.fromkeys(f"    {name} = {text}" for name, text, is_new, _ in values if is_new)
    yield from (f"    {note}" for note in step["notes"])
    for line in step["output"].splitlines()[:MOST_ROWS]:
        yield f"    prints: {printable(line.expandtabs())}"


def listing(data: dict[str, Any]) -> str:
    count = len(data["steps"])
    lines = [line for number in range(min(count, MOST_STEPS)) for line in step_lines(data, number)]
    return "\n".join(
        lines + [f"… {counted(count - MOST_STEPS, 'more step')}"] * (count > MOST_STEPS)
    )


def output(data: dict[str, Any]) -> str:
    return "".join(step["output"] for step in data["steps"]).rstrip("\n")


def text(data: dict[str, Any]) -> str:
    printed = output(data)
    parts = [listing(data), printed and f"Output:\n{printed}", "\n".join(data["notes"])]
    return "\n\n".join(filter(None, parts))


def html(data: dict[str, Any]) -> str:
    """Only tags that notebook viewers and git hosts let through."""
    summary = f"What each line made the runtime do, in {counted(len(data['steps']), 'step')}"
    printed = output(data)
    return (
        (printed and f"<pre>{escape(printed)}</pre>")
        + "".join(f"<pre>{escape(note)}</pre>" for note in data["notes"])
        + f"<details open><summary>{summary}. Where scripts may run, this is a page with pictures."
        f"</summary><pre>{escape(listing(data))}</pre></details>"
    )
