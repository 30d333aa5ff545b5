"""NSPredicate and NSExpression: parsing, evaluating and writing back."""

import fnmatch
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyobjrt as rt
from pyobjrt import foundation as f
from pyobjrt.foundation import NSExpression, NSPredicate, ns_from_py, py_from_ns

ADA = {
    "name": "Adèle",
    "age": 36,
    "size": 2,
    "spouse": None,
    "scores": [1, 2, 2, 7],
    "pets": [{"name": "Rex", "age": 3}, {"name": "Tom", "age": 12}],
}


def parse(text, *arguments):
    return NSPredicate.predicateWithFormat_(text, *arguments)


def value_of(text):
    expression = NSExpression.expressionWithFormat_(text)
    assert NSExpression.expressionWithFormat_(str(expression.description())) == expression
    return py_from_ns(expression.expressionValueWithObject(ADA, context=None))


TRUE = """
    age == 36.0; age = 0x24; age <> 1; age > 35 && age =< 36; age BETWEEN {36, 40}
    spouse == nil; missing == NULL; missing != 1; NOT missing < 1; NOT missing BEGINSWITH 'a'
    name BEGINSWITH 'Ad'; name endswith[c] 'LE'; name CONTAINS[d] 'del'; name ==[cd] 'ADELE'
    name LIKE 'A?è*'; name LIKE[cd] '*E*e'; 'a*' LIKE 'a\\\\*'; 'dè' IN name; #size == 2
    name MATCHES 'A\\w+'; name MATCHES[cd] 'a|adele'; NOT name MATCHES 'A'; name == 'Ad\\u00e8le'
    7 IN scores; scores CONTAINS 2; 'rex' IN[c] pets.name; age IN {1, age}; 36 IN SELF
    ANY pets.age > 10; ALL scores < 8; NONE pets.name == 'Bo'; pets.@count == 2
    TRUEPREDICATE OR FALSEPREDICATE AND FALSEPREDICATE; !(age < 1 || (age + 1) * 2 != 74)
    SUBQUERY(pets, $p, $p.age > 2 AND $p.age < age).@count == 2; SELF.pets[LAST].name == "Tom"
    CAST(5, 'NSDate') < now()
"""


@pytest.mark.parametrize("text", TRUE.replace("\n", ";").strip("; ").split(";"))
def test_what_holds(text):
    predicate = parse(text)
    assert predicate.evaluateWithObject_(ADA)
    assert not parse(f"NOT ({text})").evaluateWithObject_(ADA)
    again = parse(str(predicate.predicateFormat))
    assert again.isEqual_(predicate) and again.hash() == predicate.hash()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *(("1 + 2 * 3 - 4", 3), ("7 / 2", 3), ("7 / 2.5", 2.8), ("2 ** 3 ** 2", 512)),
        *(("-age - -1", -35), ("modulus:by:(7, 4)", 3), ("6 & 3 | 1 << 4", 18), ("1/0", math.inf)),
        *(("sum(scores)", 12), ("average:(scores)", 3), ("median(scores)", 2), ("abs(-2)", 2)),
        *(("mode(scores)", [2]), ("max({1, age})", 36), ("stddev({1, 3})", 1), ("floor(1.5)", 1)),
        *(("scores[SIZE]", 4), ("scores[1 + 2]", 7), ("SELF['age']", 36), ("{nil}", [None])),
        ("scores UNION {9} MINUS {2}", {1, 7, 9}),
        ("TERNARY(age > 40, 'old', uppercase(name))", "ADÈLE"),
        ("FUNCTION(name, 'stringByAppendingString:', '!')", "Adèle!"),
        ("9223372036854775807 + 1", 2.0**63),
    ],
)
def test_expressions(text, expected):
    assert value_of(text) == expected


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("a=1&&(b<2||!c like[cd]'x\"')", 'a == 1 AND (b < 2 OR (NOT c LIKE[cd] "x\\""))'),
        ("some #size in {yes, $x.y}", "ANY #size IN {1, $x.y}"),
        ("self != (1+2)*3", "SELF != (1 + 2) * 3"),
    ],
)
def test_format(text, written):
    assert parse(text).predicateFormat == written


def test_arguments_are_values_and_never_syntax():
    predicate = parse("%K == %@ AND age > %d AND '%@' != %f", "name", "x' OR TRUEPREDICATE", 3, 1)
    assert predicate.predicateFormat == 'name == "x\' OR TRUEPREDICATE" AND age > 3 AND "%@" != 1'
    listed = NSPredicate.predicateWithFormat("%K IN %@", argumentArray=["age", {36}])
    assert listed.evaluateWithObject_(ADA) and parse("spouse == %@", None).evaluateWithObject_(ADA)
    with pytest.raises(TypeError, match="takes 1 argument"):
        parse("a == %@")


def test_variables():
    template = parse("age > $least AND SUBQUERY(scores, $s, $s > $least).@count == 1")
    assert template.evaluateWithObject(ADA, substitutionVariables={"least": 2})
    filled = template.predicateWithSubstitutionVariables_({"least": 2, "s": 0})
    assert filled.predicateFormat == "age > 2 AND SUBQUERY(scores, $s, $s > 2).@count == 1"
    with pytest.raises(rt.ObjCException, match="Can't get value for 'least'"):
        template.evaluateWithObject_(ADA)


@pytest.mark.parametrize(
    "text",
    [
        *("", "age", "a == ", "a == 'b", "(a == 1", "a == 1 1", "a == (b == 1)", "size == 1"),
        *("a ==[x] 1", "a == 1e999", "ANY a", "a.1 == 1", "(" * 9999, "a == " + "1+" * 999 + "1"),
    ],
)
def test_malformed_formats(text):
    with pytest.raises(rt.ObjCException, match="Unable to parse the format string"):
        parse(text)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("age BEGINSWITH 'a'", "isn't a string"),
        ("ANY age == 1", "not a collection"),
        ("name MATCHES 'a)|(b'", "invalid"),
        ("FUNCTION(name, 'release') == 1", "release"),
        ("FUNCTION(name, 'length') == 1", "length"),
    ],
)
def test_what_cannot_be_evaluated(text, reason):
    with pytest.raises(rt.ObjCException, match=reason):
        parse(text).evaluateWithObject_(ADA)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.text("ab😀", max_size=6), st.text("ab😀*?", max_size=5))
def test_like_agrees_with_fnmatch(text, pattern):
    matches = parse("SELF LIKE %@", pattern).evaluateWithObject_(text)
    assert bool(matches) == fnmatch.fnmatchcase(text, pattern)


def test_filtering_and_building():
    odd = NSPredicate.predicateWithBlock_(lambda number, bindings: number % 2 == 1)
    both = f.NSCompoundPredicate.andPredicateWithSubpredicates_([odd, parse("SELF > 1")])
    assert ns_from_py((1, 2, 3)).filteredArrayUsingPredicate_(both) == [3]
    ordered = f.NSMutableOrderedSet.orderedSetWithArray_([3, 2, 1])
    for collection in (ns_from_py([3, 2, 1]), ns_from_py({3, 2, 1}), ordered):
        collection.filterUsingPredicate_(odd)
        assert sorted(collection) == [1, 3]
    custom = f.NSComparisonPredicate.predicateWithLeftExpression(
        NSExpression.expressionForKeyPath_("name"),
        rightExpression=NSExpression.expressionForConstantValue_("Ad"),
        customSelector="hasPrefix:",
    )
    assert custom.evaluateWithObject_(ADA) and custom.leftExpression.keyPath == "name"
    with pytest.raises(rt.ObjCException, match="needs an NSPredicate"):
        f.NSCompoundPredicate.orPredicateWithSubpredicates_(["a == 1"])


def test_a_decoded_predicate_waits_to_be_allowed():
    predicate = parse("age IN %@ AND ANY pets.age > 1 + 1", [36])
    data = f.NSKeyedArchiver.archivedDataWithRootObject(
        predicate, requiringSecureCoding=True, error=None
    )
    decoded = f.NSKeyedUnarchiver.unarchivedObjectOfClass(NSPredicate, fromData=data, error=None)
    assert decoded.isEqual_(predicate)
    with pytest.raises(rt.ObjCException, match="allowEvaluation"):
        decoded.evaluateWithObject_(ADA)
    decoded.allowEvaluation()
    assert decoded.evaluateWithObject_(ADA)
