// The evidence for one word, and what can be decided about it.

/** Pairs of an entry and a probability in per cent. */
function nearestTo(entry) {
  const places = range(entry * data.nearestCount, (entry + 1) * data.nearestCount).filter((i) => data.nearest[i] >= 0);
  return places.map((i) => [sibling(entry, data.nearest[i]), data.nearestProbability[i]]);
}

function wordFacts(entry) {
  const form = data.form[entry], fact = (name, ...value) => [el("dt", null, name), el("dd", null, value)];
  const status = isDecidable(entry) && isVouched(setOf(entry)) ? tag("your judgement", "decided") : tag(isExpert(entry) ? "expert" : "automatic");
  return el("dl", null,
    data.values[form] && fact("Value", el("bdi.ipa", null, data.values[form])),
    fact("Form", data.written[form] && [el("bdi.ipa", null, data.written[form]), " "], soft(data.formIds[form])),
    setOf(entry) >= 0
      ? fact("Set", setName(entry), status, tags(entry))
      : fact("Unjudged", data.reasons[data.reason[form]] ?? "this part of the form is in no set", tags(entry)),
    isMoved(entry) && fact("Before", nameOfSet(data.set[entry])),
    !isMoved(entry) && data.confidence[entry] >= 0 && fact("Confidence", confidenceMeter(entry)),
    !isMoved(entry) && data.own[entry] >= 0 && fact("Fit to its set", meter(data.own[entry])));
}

function explanation(entry) {
  const nearest = nearestTo(entry), rival = data.rival[entry] < 0 ? -1 : sibling(entry, data.rival[entry]);
  const neighbour = ([other, percent]) => item(wordLink(other), [
    namedWord(other),
    setOf(entry) >= 0 && setOf(other) === setOf(entry) ? soft("same set") : setName(other),
    el("td.number", null, meter(percent)),
  ]);
  return [
    el("h2", null, languageName(entry), " ", soft(`‘${conceptName(entry)}’`)),
    el("p", null, colouredWord(entry)),
    wordActions(entry),
    wordFacts(entry),
    loanEvidence(entry),
    irregularEvidence(entry),
    nearest.length > 0
      ? [el("h3", null, "Nearest words"), list(null, nearest, neighbour)]
      : el("p.soft", null, "It was compared with no other word."),
    rival >= 0 && setOf(rival) !== setOf(entry) && [
      el("h3", null, data.set[entry] >= 0 ? "Next best set" : "Best set"),
      list(null, [rival], () => item(wordLink(rival), [
        [nameOfSet(data.set[rival]), " ", soft("with "), namedWord(rival)],
        el("td.number", null, meter(data.rivalProbability[entry])),
      ], { id: "rival" })),
    ],
    nearest.length > 0 && el("p.soft", null, `Beside a word: ${data.measure}. Beside a set: the mean over its other words.`),
    (disputed().get(entry) ?? []).map((each) => [el("h3", null, "Against the experts"), bothSides(each)]),
  ];
}
