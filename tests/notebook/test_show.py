"""SHOW draws every view, with the names and values of the code that calls it."""

import re

import pytest

from pyobjrt import inspect

CELL = """%%objc
@interface Pup : NSObject
@property id toy;
@property(weak) id owner;
@end
@implementation Pup @end
static char collarKey;

Pup *rex = [Pup new], *ada = [Pup new];
rex.toy = @"ball";
ada.toy = rex;
rex.owner = ada;
__weak Pup *seen = rex;
objc_setAssociatedObject(rex, &collarKey, @42, OBJC_ASSOCIATION_RETAIN);
__block double total = 1.5;
int step = 2;
NSRange span = {3, 4};
void (^add)(void);
{ add = ^{ total += step + span.length; [rex self]; }; }  // the stack block ends here
NXMapTable *ages = NXCreateMapTable(NXStrValueMapPrototype, 0);
NXMapInsert(ages, "rex", (__bridge void *)rex);
NXHashTable *tags = NXCreateHashTable(NXPtrPrototype, 0, NULL);
NXHashInsert(tags, (void *)7);
"""

# The arguments of each view, and what it must then say.
VIEWS = {
    "associations": ("rex", r"&collarKey +RETAIN +@42"),
    "block": ("add", r"rex +strong rex \(Pup\).*step +2.*__block total.*value +1\.5"),
    "cache": ("[Pup class]", r"-\[Pup setOwner:\]"),
    "class_data": ('"Pup"', "Data of Pup"),
    "graph": ("ada", r'toy +-> +rex \(Pup\).*rex +rc 3.*toy +-> +@"ball".*&collarKey +-> +@42'),
    "header": ("rex", "@interface Pup"),
    "hierarchy": ("rex", "instance +rex"),
    "holders": ("rex", r"retain count 3.*toy of ada \(Pup\).*variable +rex.*variable +seen"),
    "isa": ("rex", r"isa of rex \(Pup\).*extra_rc +3"),
    "kvo": ("rex", r"KVO of rex \(Pup\)"),
    "layout": ("rex", r'@"ball".*ada \(Pup\)'),
    "methods": ("rex", r"-\[Pup owner\]"),
    "pool": ("", "Autorelease pages"),
    "protocol": ("@protocol(NSCopying)", "copyWithZone:"),
    "sections": ("rex", "objc_classlist"),
    "selectors": ('"setTo"', "setToy:"),
    "side_table": ("rex", r"Side table of rex.*\bseen\b"),
    "table": ("ages", r'NXMapTable.*"rex" +rex \(Pup\)'),
    "tagged": ("@(step)", "value +2"),
    "weak_entry": ("ada", "rex->_owner"),
    "weak_table": ("rex", r"rex \(Pup\) +1 inline"),
    "why_alive": ("rex", "held by the variable rex"),
}


@pytest.mark.parametrize("cells", [1, 2], ids=["locals", "variables of an earlier cell"])
def test_every_view(shell, capsys, cells):
    views = {name for name in inspect.__all__ if name.islower()} - {"compare"}
    assert set(VIEWS) == views
    calls = "".join(
        f'SHOW({", ".join(filter(None, [view, value]))}); puts("<<>>");\n'
        for view, (value, _) in VIEWS.items()
    )
    for cell in [CELL + calls] if cells == 1 else [CELL, "%%objc\n" + calls]:
        shell.run_cell(cell).raise_error()
    shown = capsys.readouterr().out.split("<<>>")[:-1]
    for (view, (_, expected)), text in zip(VIEWS.items(), shown, strict=True):
        assert re.search(expected, text, re.DOTALL), (view, text)


def test_an_odd_c_pointer_is_no_tagged_pointer(shell, capsys):
    shell.run_cell("""%%objc
        static const char text[] __attribute__((aligned(16))) = "0123456789abcdef";
        NXHashTable *odd = NXCreateHashTable(NXPtrPrototype, 0, NULL);
        for (const char *each = text + 1; each < text + 16; each += 2) {
            NXHashInsert(odd, each);
            SHOW(block, ^{ puts(each); });
        }
        SHOW(table, odd);
    """).raise_error()
    printed = capsys.readouterr().out
    assert len(re.findall(r"each +0x", printed)) == 8
    assert not re.search(r'@["\d-]', printed)


def test_a_hash_table_and_mistakes(shell, capsys):
    calls = "SHOW(table, tags); SHOW(table, rex); SHOW(isa, ages); SHOW(selectors, rex);"
    shell.run_cell(CELL + calls).raise_error()
    table, *mistakes = capsys.readouterr().out.split("SHOW(", 1)
    assert re.search(r"NXHashTable.* 1 +7\n", table, re.DOTALL)
    assert mistakes[0].count("takes an NXHashTable") == 2
    assert "as a C string" in mistakes[0]
