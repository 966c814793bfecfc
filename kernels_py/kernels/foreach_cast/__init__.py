"""ForeachCastND from ops-nn: converts a list of tensors between float and a 16-bit float."""
