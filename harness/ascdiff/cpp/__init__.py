"""Compiling a kernel's C++ for the host: recipes, compilers, the cache and struct packing."""
