"""`ascdiff new`: a spec to fill in, written from a trial build of the kernel."""
