"""The sound classes that the page tells apart by colour."""

from ..phonetics import sounds

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
CLASSES = {
    "vowel": "#f0e442",
    "labial": "#e69f00",
    "dental": "#56b4e9",
    "sibilant": "#0072b2",
    "palatal, velar": "#d55e00",
    "nasal": "#009e73",
    "liquid": "#cc79a7",
    "glide, guttural": "#8c8c8c",
    "tone, other": "#ffffff",
}
_ASJP = ("ieE3auo", "pbfv", "8td!", "szcSZCj", "TkgxqG", "mn5N", "rlL", "wyX7h")
_CLASS_OF_ASJP = {letter: index for index, letters in enumerate(_ASJP) for letter in letters}
_VOWEL, _NASAL = _CLASS_OF_ASJP["a"], _CLASS_OF_ASJP["n"]


def sound_class(segment: str) -> int:
    """An index into `CLASSES`. A prenasalised stop counts as a stop, a diphthong as a vowel."""
    spoken = [sound for sound in sounds.parse(segment) if sound.is_spoken]
    if not spoken:
        return len(CLASSES) - 1
    classes = [_CLASS_OF_ASJP[sounds.ASJP_CLASS[sound.letter]] for sound in spoken]
    return _VOWEL if _VOWEL in classes else next((c for c in classes if c != _NASAL), _NASAL)
