"""The data model: words, judgements and alignments. No files, and no kernels."""
