// Makes the tensor lists visible, which direct_build.py hides until this header is included.
#undef ListTensorDesc
#undef TensorDesc
