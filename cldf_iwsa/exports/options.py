"""The formats of iwsa.export. The command imports this at start-up."""

CHARACTER_FORMATS = ("mrbayes", "beast", "phylip", "splitstree", "cldf")
# Each is a module of this package with `write(source, judgements, path)`.
WORDLIST_FORMATS = ("edictor", "correspondences", "information")
FORMATS = (*CHARACTER_FORMATS, "distances", "graphml", *WORDLIST_FORMATS)
ASCERTAINMENTS = ("concept", "overall")
