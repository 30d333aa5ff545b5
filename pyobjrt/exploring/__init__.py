"""`--explore`: running a whole program, or one XCTest case, under many schedules.

The search itself is in csrc/explorer. This package builds for it, talks to it, and words its
findings.
"""
