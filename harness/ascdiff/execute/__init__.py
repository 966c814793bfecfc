"""`ascdiff exec`: a user's whole program, with ACL and its launches on the emulator."""
