"""Compiling a kernel's own C++ for the host, and running its calls on the emulator."""
