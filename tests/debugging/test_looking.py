"""`po`, ivars and the views."""

import re
from pathlib import Path

import pytest

from pyobjrt import inspect
from pyobjrt.debugging.objc_extension import syntax
from pyobjrt.debugging.objc_extension.commands import VIEWS

PROGRAM = [Path(__file__).with_name(name) for name in ("objects.m", "animal.m")]

PRINTED = {
    "po dog": "Rëx the dog",
    "po [dog name]": "Rëx",
    "po (NSString *)[[dog name] uppercaseString]": "RËX",
    "po dog.name.length": "3",
    "po dog.hungry": "1",
    'po table[@"list"][1]': "3",
    'po [@"a]b" stringByAppendingString:@" \\"é\\""]': 'a]b "é"',
    "po [dog times:1.5 plus:-odd]": "1.0",
    'po [dog.name rangeOfString:@"x"]': "{2, 1}",
    "po [dog respondsToSelector:@selector(times:plus:)]": "1",
    "po [Dog superclass]": "Animal",
    "po [nil name]": "nil",
    "po @(odd + 1)": "6",
    'po [@[@"a,", dog.name, @3,] componentsJoinedByString:@"-"]': "a,-Rëx-3",
    'po @{@"k:": @[@1, @2], @3: dog}[@"k:"].count': "2",
    "po @[@-1.5, @2][0]": "-1.5",
    "po odd": "5",
    "po numbers[1]": "20",
    "po range.length": "2",
    "po dog->_legs + other->_legs": "7",
    "po ((Dog *)weak)->_legs": "4",
    "po dog->_ears": "2",
}
REFUSED = {
    "po [dog fly]": "Dog has no method -fly",
    "po [odd name]": "5 is not an object",
    "po [dog setName:4]": "argument 1 of setName: must be an object",
    'po table[@"list"][5]': "index 5 beyond bounds",
    "po [dog crash]": "SIGSEGV",
    "po [dog name": "brackets do not match",
    "po missing": "missing",
    'po @"\\x"': "escape that is not valid",
    "po @{@1}": "is not a key, a colon and a value",
    'po dog * @"a"': "opera",  # gdb's own parser would crash
    "objc isa odd": "odd is not an object",
    "objc isa": "usage: objc isa OBJECT",
    "objc cache --colour Dog": "colour",
    "objc protocol Nothing": "no protocol named Nothing",
    "objc fly": "no command `objc fly`",
}
SHOWN = {
    "objc ivars dog": r'(?s)_legs \(int\): 4.*in Animal:.*_name \(NSString \*\): @"Rëx"',
    "objc isa --cpu=arm64 dog": r"(?s)on arm64.*weakly_referenced +1",
    "objc tagged @3": r"value +3",
    "objc layout dog": r"_legs +i .* 4",
    "objc side_table dog": r"stripe \d+",
    "objc weak_entry dog": r"(?s)weak_entry_t  inline.*\n +weak\b",
    "objc weak_table dog": r"dog \(Dog\) +\d inline",
    "objc associations dog": r"ASSIGN +table",
    "objc kvo other": r"(?s)name +dog .*NSKVONotifying_Dog",
    "objc block block": r"(?s)on the heap.*strong dog",
    "objc graph dog": r"(?s)1 strong cycle.*action +-> +block",
    "objc holders block": r"action of dog",
    "objc why_alive table": r"held by a thread's variables",
    "objc pool": r"1 open pool",
    "objc hierarchy Dog": r"(?s)Animal.*NSObject",
    "objc class_data Dog": r"class_ro",
    "objc cache --meta Dog": r"Cache of .*Dog",
    "objc methods --inherited Dog": r"-times:plus:",
    "objc header Dog": r"@interface Dog : Animal",
    "objc sections Dog": r"objc_classlist",
    "objc protocol NSCopying": r"-copyWithZone:",
    "objc selectors times": r"times:plus:",
}
COUNT = "po [dog retainCount]"


@pytest.fixture(scope="module")
def ran(debugger, break_at):
    whole = debugger.pick(["p *dog", "p/x dog->_legs"], ["v *dog", "p/x dog->_legs"])
    conditional = debugger.pick(
        "b -[Dog times:plus:] if _legs == 4", 'br set -n "-[Dog times:plus:]" -c "_legs == 4"'
    )
    return debugger.run(
        PROGRAM,
        *("po self", break_at("objects.m", "ready"), "run", COUNT),
        *(*SHOWN, *PRINTED, *REFUSED, *whole, COUNT),
        f"objc isa --save={debugger.folder}/isa.svg dog",
        *(
            conditional,
            "c",
            debugger.pick("set var _legs = 9", "p _legs = 9"),
            "po [self times:1 plus:0]",
        ),
    )


def test_po_evaluates_objective_c(ran):
    assert {command: ran[command] for command in PRINTED} == PRINTED


def test_mistakes_are_explained_and_leave_the_program_as_it_was(ran):
    assert not {
        command: ran[command] for command, words in REFUSED.items() if words not in ran[command]
    }
    assert re.search("not being run|no stopped process|No symbol", ran["po self"])
    # An old lldb may first complain of what a newer clang wrote.
    before, after = (printed.splitlines()[-1] for printed in ran.all(COUNT))
    assert before == after and int(before) > 0


def test_ivars_are_read_from_where_they_have_slid_to(ran, debugger):
    assert re.search(r"(?s)_legs = 4.*_tail = 0.*_ears = 2", ran[debugger.pick("p *dog", "v *dog")])
    assert re.search("= 0x0*4", ran["p/x dog->_legs"])
    assert ran.marks("c") == ["method"]
    assert ran["po [self times:1 plus:0]"] == "9.0"


def test_views(ran, debugger):
    assert not {
        command: ran[command]
        for command, shown in SHOWN.items()
        if not re.search(shown, ran[command])
    }
    assert "shiftcls" in (debugger.folder / "isa.svg").read_text()


def test_every_view_is_a_command_and_is_tried():
    need_python = {"compare", "table"}
    views = {name for name in inspect.__all__ if name.islower()} - need_python
    assert set(VIEWS) == views
    assert views <= {command.split()[1] for command in SHOWN}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[a b]", ("a", "b", [])),
        ("[a->b.c[1] d:(int)-1 e:[f g:h]]", ("a->b.c[1]", "d:e:", ["(int)-1", "[f g:h]"])),
        ('[(id)a b:@"c d:" e:x + y]', ("(id)a", "b:e:", ['@"c d:"', "x + y"])),
        ("[i + j]", None),
        ("[s.n]", None),
    ],
)
def test_messages_are_told_from_subscripts(text, expected):
    assert syntax.message_in(text) == expected
