"""Reading and writing the parts of a CLDF dataset."""
