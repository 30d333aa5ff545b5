"""`--step`: runs a program, and makes a page that goes through it line by line.

`instrumenting` puts calls to the runtime before each line. While the program runs, the runtime and
`recorder` append to a journal. `story` reads that into steps, and `page` writes them as HTML. So a
program that dies has left all that its page needs.
"""
