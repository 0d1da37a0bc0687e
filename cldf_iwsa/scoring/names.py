"""The names of the scorers. Commands import this at start-up, so it imports nothing heavy."""

EMBEDDINGS = ("phon2vec", "nn", "rnn")
SOUND_SCORERS = ("one-hot", "phoible", *EMBEDDINGS, "pmi", "sca")
DEFAULT_ALIGNER = "trained"
# These two look at a sound's word and language too, so they have no one table of similarities.
ALIGNERS = (DEFAULT_ALIGNER, "iwdsc", *SOUND_SCORERS)
FILES_HELP = "phoible:TABLE names PHOIBLE's feature table; or give a file from iwsa.embed"
