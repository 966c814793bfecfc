"""The `source` back end: a kernel's own C++, compiled for the host, on the emulated AI Core."""
