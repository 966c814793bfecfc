"""`ascdiff new`: a spec to fill in, written from what a kernel's source declares."""
