"""Copy and ScatterConcat from ops-math: lay tiles side by side in an Ascend 950 UB."""
