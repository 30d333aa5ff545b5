"""Runs a project's XCTest cases, with pytest collecting and reporting. See docs/projects.md."""
