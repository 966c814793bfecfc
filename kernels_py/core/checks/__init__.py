"""The checks, one to a file. They watch what instructions announce; docs/checks.md lists them."""
