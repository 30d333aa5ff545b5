"""`pyobjrt fuzz PATH`: fuzzes Objective-C classes with no harness. docs/fuzzing.md is the manual.

`interfaces` reads what the code declares, `catalog` turns that into the calls that may be made, and
csrc/fuzzer/ makes them. `campaign` runs the workers, `triage` confirms and shrinks what they bring,
and `reproducer` writes it as a test.
"""
