"""Text as people paste it: definitions, statements and bare methods, in any order.

`items` cuts it at the top level, `snippet` arranges the pieces as C requires, and `reading` has
clang say what each piece declares. Notebook cells and `pyobjrt run` both come through here.
"""
