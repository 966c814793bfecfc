"""The checks, one to a file. docs/checks.md describes them, and `subscribers` lists them."""
