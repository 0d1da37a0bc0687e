"""The only code that reads or writes users' files."""
