"""What a cell passes on to later cells, made from clang's reading of each of its items.

Types and interfaces go on as they were written. Functions and variables go on without their
definitions, which stay in the cell's image.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pyobjrt.compiling.declarations import IMPLEMENTATIONS
from pyobjrt.compiling.snippets.items import Item, Kind
from pyobjrt.compiling.snippets.reading import Reading
from pyobjrt.compiling.snippets.snippet import SCRATCH, Snippet
from pyobjrt.compiling.snippets.tokens import after_brackets
from pyobjrt.compiling.syntax_tree import Node

TAG_KINDS = ("RecordDecl", "CXXRecordDecl", "EnumDecl")
MEMBER_KINDS = ("CXXMethodDecl", "CXXConstructorDecl", "CXXDestructorDecl", "CXXConversionDecl")
UNNAMED_TYPE = re.compile(r"(?:(?:struct|union|enum|class) )?\((?:unnamed|anonymous) .*?:\d+:\d+\)")
OWNERSHIP_ATTRIBUTES = {
    "NSReturnsRetainedAttr": " NS_RETURNS_RETAINED",
    "NSReturnsNotRetainedAttr": " NS_RETURNS_NOT_RETAINED",
}
MACRO = re.compile(r"#\s*(define|undef)\s+(\w+)(?:\(.*?\))?(.*)", re.DOTALL)


@dataclass(frozen=True)
class Declaration:
    """`key` is the same for a declaration and the one that replaces it.

    A cell gets it by mentioning one of `names`. With none, as for an import, every cell does.
    """

    key: str
    text: str
    names: frozenset[str]
    category_of: str | None = None
    is_forward: bool = False
    is_variable: bool = False
    is_moved: bool = False  # a variable of some statements, which now lives on the heap


def moved_symbol(name: str) -> str:
    return f"pyobjrt_variable_{name}"


def directive(item: Item) -> Iterator[Declaration]:
    if macro := MACRO.match(item.text):
        yield Declaration(macro[2], item.text, frozenset([macro[2]]))
    elif header := re.match(r"""#\s*(?:import|include)\s*(<.*?>|".*?")""", item.text):
        # A later cell may lack the flags that found it, and may include it again.
        text = f"#if __has_include({header[1]})\n#import {header[1]}\n#endif"
        yield Declaration(header[1], text, frozenset())


def objective_c(node: Node, text: str | None) -> Iterator[Declaration]:
    """Without a text, it is a forward declaration."""
    keyword = {"ObjCInterfaceDecl": "@interface", "ObjCProtocolDecl": "@protocol"}.get(node.kind)
    if keyword and text:
        yield Declaration(f"{keyword} {node.name}", text, frozenset([node.name]))
    elif keyword:
        text = f"{keyword.replace('@interface', '@class')} {node.name};"
        yield Declaration(f"forward {text}", text, frozenset([node.name]), is_forward=True)
    elif node.kind == "ObjCCategoryDecl" and text and (owner := node.first("ObjCInterface")):
        members = [*node.all("ObjCMethodDecl"), *node.all("ObjCPropertyDecl")]
        names = {member.name.partition(":")[0] for member in members} or {owner.type}
        yield Declaration(f"{owner.type}({node.name})", text, frozenset(names), owner.type)


def method_heading(method: Node) -> str:
    types = [parameter.type for parameter in method.all("ParmVarDecl")]
    words = method.name.split(":")
    parts = [
        f"{word}:({kind})a{n}" for n, (word, kind) in enumerate(zip(words, types, strict=False))
    ]
    ending = ", ..." * ("variadic" in method.flags)
    attributes = [each for each in method.children if "Implicit" not in each.line]
    ending += "".join(OWNERSHIP_ATTRIBUTES.get(each.kind, "") for each in attributes)
    return f"{method.heading[0]} ({method.type}){' '.join(parts) or method.name}{ending};"


def implemented_methods(node: Node) -> Iterator[Declaration]:
    """Later cells may send what no interface declares, as later lines of the same file may."""
    methods = [each for each in node.all("ObjCMethodDecl") if not each.is_implicit]
    if methods and (owner := node.first("ObjCInterface")):
        key = f"{owner.type}(pyobjrt_{node.name})"
        text = "\n".join([f"@interface {key}", *map(method_heading, methods), "@end"])
        # A class's own methods come with it. A category's may be for a class that no cell names.
        is_category = node.kind == "ObjCCategoryImplDecl"
        names = {each.name.partition(":")[0] for each in methods} if is_category else {owner.type}
        yield Declaration(key, text, frozenset(names), owner.type)


def function_by_type(node: Node) -> Declaration:
    text = f"extern __typeof__({node.type}) {node.name};"
    return Declaration(node.name, text, frozenset([node.name]))


def names_of(node: Node) -> set[str]:
    """An operator goes by the keyword, and by the types that it works on."""
    words = [
        word for word in node.heading if word not in ("struct", "union", "class", "definition")
    ]
    names = {word.rpartition("::")[2] for word in words[:1]}
    if any(name.startswith("operator") and not name.isidentifier() for name in names):
        return set(re.findall(r"\w+", node.type))
    return names | {constant.name for constant in node.all("EnumConstantDecl")}


def is_constant(node: Node) -> bool:
    outermost = node.plain_type.rpartition("*")[2]
    return "constexpr" in node.flags or bool(re.search(r"\bconst\b", outermost))


def spelled_type(node: Node) -> str:
    """Its type in words that a later cell understands, where `typeof(x)` may not be."""
    return node.plain_type if re.search(r"\b(typeof|decltype|auto)\b", node.type) else node.type


def variable(node: Node, *, is_moved: bool) -> Declaration:
    kind = UNNAMED_TYPE.sub(f"pyobjrt_type_{node.name}", spelled_type(node))
    # Weak, so that a program in a child process, which has no such variable, still links.
    label = f' __asm__("{moved_symbol(node.name)}") __attribute__((weak))' if is_moved else ""
    text = f"extern __typeof__({kind}) {node.name}{label};"
    return Declaration(node.name, text, frozenset([node.name]), is_variable=True, is_moved=is_moved)


def can_live_on(node: Node) -> bool:
    """Whether a variable has one address, and a type that can be named outside its function."""
    is_unnameable = re.search(r"\[[^\d\]]|\(lambda at|&|\b__autoreleasing\b", node.plain_type)
    is_special = not {"static", "register", "tls", "tls_dynamic"}.isdisjoint(node.flags)
    return not (is_unnameable or is_special or node.first("CleanupAttr"))


def with_variables(item: Item, nodes: Sequence[Node], is_local: bool) -> Iterator[Declaration]:
    """The variables of an item, and any type that it defines on the way."""
    variables = [node for node in nodes if node.kind == "VarDecl" and can_live_on(node)]
    tags = [node for node in nodes if node.kind in TAG_KINDS]
    brace = item.index_of("{")
    if tags and brace and brace < (item.index_of("=") or len(item.tokens)):
        keyword = next(t for t in item.tokens if t.text in ("struct", "union", "enum", "class"))
        text = item.source[keyword.start : item.tokens[after_brackets(item.tokens, brace) - 1].end]
        aliases = [f"pyobjrt_type_{node.name}" for node in variables] or ["pyobjrt_type"]
        names = frozenset({*aliases, *(name for tag in tags for name in names_of(tag))})
        yield Declaration(f"tag {min(names)}", f"typedef {text} {', '.join(aliases)};", names)
    yield from (variable(node, is_moved=is_local) for node in variables)


def c_item(item: Item, nodes: Sequence[Node], cxx: bool) -> Iterator[Declaration]:
    names = frozenset(name for node in nodes for name in names_of(node))
    functions = [node for node in nodes if node.kind == "FunctionDecl"]
    variables = [node for node in nodes if node.kind == "VarDecl"]
    is_member = any(node.kind in MEMBER_KINDS or node.line.startswith("parent ") for node in nodes)
    is_whole = any("inline" in node.flags for node in nodes) or "template" in item.outline
    is_whole |= any(
        is_constant(n) and (cxx or "static" in n.flags) and "extern" not in n.flags
        for n in variables
    )
    is_whole |= "constexpr" in item.outline
    is_private = any("static" in node.flags for node in [*functions, *variables])
    kinds = {node.kind for node in nodes}
    if "UsingDirectiveDecl" in kinds:
        yield Declaration(item.text, item.text, frozenset())
    elif not names or ((is_member or is_private) and not is_whole):
        return
    elif variables and not is_whole:
        yield from with_variables(item, nodes, is_local=False)
    elif is_whole or not any(node.first("CompoundStmt") for node in functions):
        is_tag = kinds <= set(TAG_KINDS)
        is_forward = is_tag and len(item.tokens) == 3  # struct Name;
        prefix = "forward " if is_forward else "tag " if is_tag else ""
        yield Declaration(prefix + min(names), item.text, names, is_forward=is_forward)
    elif item.outline[-1] == "{" and len(functions) == 1:
        yield Declaration(min(names), f"{item.text_before(item.index_of('{') or 0)};", names)
    else:  # a macro has defined them
        yield from map(function_by_type, functions)


def declared_by(
    item: Item, nodes: Sequence[Node], snippet: Snippet, cxx: bool
) -> Iterator[Declaration]:
    containers = [node for node in nodes if node.kind.startswith("ObjC")]
    if item.kind is Kind.DIRECTIVE:
        yield from directive(item)
    elif item in snippet.statement_items:
        yield from with_variables(item, nodes, is_local=True)
    elif item.kind is Kind.CONTAINER:  # its class may bring an implicit interface with it
        is_implementation = item.tokens[item.keyword_index].text == "@implementation"
        for node in containers[: 0 if is_implementation else 1]:
            yield from objective_c(node, snippet.without_views(item))
        for node in nodes if is_implementation else ():
            if node.kind == "FunctionDecl" and "static" not in node.flags:
                yield function_by_type(node)
            elif (
                node.kind in IMPLEMENTATIONS
                and item.probable_name not in snippet.undeclared_classes
            ):
                yield from implemented_methods(node)
    elif containers and item.tokens[0].text in ("@class", "@protocol"):
        for node in containers:
            yield from objective_c(node, None)
    elif item.tokens[0].text == "@import":
        yield Declaration(item.text, item.text, frozenset())
    elif not containers:  # later cells get the class of a macro from the runtime
        yield from c_item(item, nodes, cxx)


def passed_on(snippet: Snippet, reading: Reading, cxx: bool) -> Iterator[Declaration]:
    for name in (*snippet.ui_classes, *snippet.undeclared_classes):
        text = f"@class {name};"
        yield Declaration(f"forward {text}", text, frozenset([name]), is_forward=True)
    scopes: list[Item] = []
    for item, nodes in reading.nodes.items():
        if item.kind is Kind.SCOPE:
            scopes.append(item)
        elif item.kind is Kind.END_OF_SCOPE:
            del scopes[-1:]
        elif item.kind is not Kind.METHOD:
            for each in declared_by(item, nodes, snippet, cxx):
                for scope in scopes[::-1] if each.text[0] not in "#@" else ():
                    own = {t.text for t in scope.tokens if t.kind == "name"} - {
                        "namespace",
                        "extern",
                    }
                    key, text = f"{scope.text} {each.key}", f"{scope.text} {each.text} }}"
                    each = replace(
                        each, key=key, text=text, names=each.names | own, is_variable=False
                    )
                yield each
    if snippet.self_class == SCRATCH:
        text = snippet.scratch_interface(taken=reading.nodes)
        yield Declaration(f"@interface {SCRATCH}", text, frozenset([SCRATCH]))
    if reading.own_self:
        yield variable(reading.own_self, is_moved=True)
