"""Snapshots of the runtime's structures, which print as text and show as pictures.

Taking or showing one sends no message and changes no count, cache or class. A snapshot holds
addresses, never references. Where a class is wanted, its name or an instance will do.
"""

from pyobjrt.inspect._blocks import Block, block
from pyobjrt.inspect._classes import Cache, ClassData, Hierarchy, cache, class_data, hierarchy
from pyobjrt.inspect._comparing import Change, Comparison, compare
from pyobjrt.inspect._graph import Graph, graph
from pyobjrt.inspect._header import Header, header
from pyobjrt.inspect._holders import Holders, holders
from pyobjrt.inspect._images import Sections, sections
from pyobjrt.inspect._isa import Isa, isa
from pyobjrt.inspect._members import Layout, Methods, Protocol, layout, methods, protocol
from pyobjrt.inspect._observing import Observing, kvo
from pyobjrt.inspect._pool import Pool, pool
from pyobjrt.inspect._selectors import Selectors, selectors
from pyobjrt.inspect._side_tables import (
    Associations,
    SideTable,
    WeakEntry,
    associations,
    side_table,
    weak_entry,
)
from pyobjrt.inspect._snapshot import Snapshot
from pyobjrt.inspect._tables import Table, table
from pyobjrt.inspect._tagged import Tagged, tagged
from pyobjrt.inspect._weak_table import WeakTable, weak_table
from pyobjrt.inspect._why_alive import WhyAlive, why_alive

__all__ = [
    "Associations", "Block", "Cache", "Change", "ClassData", "Comparison", "Graph", "Header",
    "Hierarchy", "Holders", "Isa", "Layout", "Methods", "Observing", "Pool", "Protocol", "Sections",
    "Selectors", "SideTable", "Snapshot", "Table", "Tagged", "WeakEntry", "WeakTable", "WhyAlive",
    "associations", "block", "cache", "class_data", "compare", "graph", "header", "hierarchy",
    "holders", "isa", "kvo", "layout", "methods", "pool", "protocol", "sections", "selectors",
    "side_table", "table", "tagged", "weak_entry", "weak_table", "why_alive",
]  # fmt: skip
