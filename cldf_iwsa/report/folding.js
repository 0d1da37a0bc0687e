// Matching what is typed on a keyboard to what linguists write.

// Each letter, and then those that look like it or that Unicode does not decompose into it.
const LOOKALIKES = new Map(
  "aɑαа cс dđ eе gɡǥ hħ iıɩі jȷј lłɫ oøοо pр xχх yу əǝә ɛεԑє ɣγ ɸφ ʃ∫ ʒӡ ʔɂ ŋη".split(" ")
    .flatMap(([letter, ...others]) => others.map((other) => [other, letter])));
const LOOKALIKE = new RegExp(`[${[...LOOKALIKES.keys()].join("")}]`, "g");

const lowered = (text) => text.toLowerCase().normalize("NFC");

/** Without case, diacritics and tie bars. Ligatures such as ʦ are taken apart. */
function foldName(text) {
  return text.replace(/[\p{Lm}\s]/gu, "").normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "")
    .replace(LOOKALIKE, (letter) => LOOKALIKES.get(letter))
    .replace(/[ʦʣʧʤʨʥß]/g, (letter) => ({ ʦ: "ts", ʣ: "dz", ʧ: "tʃ", ʤ: "dʒ", ʨ: "tɕ", ʥ: "dʑ", ß: "ss" })[letter]);
}

/** Also without tones, boundaries and whatever else is no letter. */
const foldWord = (text) => foldName(text).replace(/\P{L}/gu, "");

const EXACT = 0, WHOLE = 2, BEGINNING = 3, WITHIN = 4, NO_MATCH = Infinity;

/** How well a folded term matches the best of these folded texts, each between line ends. */
function matchIn(lines, term) {
  if (!term || !lines.includes(term)) return NO_MATCH;
  return lines.includes(`\n${term}\n`) ? WHOLE : lines.includes(`\n${term}`) ? BEGINNING : WITHIN;
}

function matchSound(name, typed) {
  // A tone has no letter, and is typed in plain digits.
  const plain = (text) => text.normalize("NFKD").replace(/[\s\u035c\u0361]/g, "").replace(/ɡ/g, "g").replace(/:/g, "ː");
  if (plain(name) === plain(typed)) return EXACT;
  const fold = foldWord(typed) ? foldWord : plain;
  return matchIn(`\n${fold(name)}\n`, fold(typed));
}
