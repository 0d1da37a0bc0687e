"""Words that were borrowed: from donors that the user names, or between families."""
