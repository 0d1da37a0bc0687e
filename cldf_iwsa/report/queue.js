// The concepts to review, the most useful first. The address holds the reader's place among them.

const hasOwnWords = (concept) => entriesOf(concept).some((entry) => isAutomatic(entry) && filter.hasLanguage(entry));
const queues = new Map();

function reviewQueue() {
  if (!queues.has(filter.language)) queues.set(filter.language, filter.language < 0 ? data.queue : data.queue.filter(hasOwnWords));
  return queues.get(filter.language);
}

const isReviewed = (concept) => decided.concepts.has(concept) && !entriesOf(concept).some(awaitsReview);
const placeInQueue = () => reviewQueue().indexOf(data.conceptIds.indexOf(place.terms.queue));

/** Words with no confidence go by their margin over the next best set. */
function leastSureIn(concept) {
  const margin = (e) => (data.own[e] < 0 ? 50 : data.own[e]) - data.rivalProbability[e];
  const rank = (e) => (data.confidence[e] < 0 ? 2000 + margin(e) : data.confidence[e]);
  return entriesOf(concept).filter((entry) => isAutomatic(entry) && filter.hasLanguage(entry)).sort((a, b) => rank(a) - rank(b))[0];
}

const queueLink = (concept) => address("concept", { ...wordTerms(leastSureIn(concept)), queue: data.conceptIds[concept] });

function nextInQueue() {
  const queue = reviewQueue(), from = placeInQueue();
  const concept = queue.find((each, index) => index > from && !isReviewed(each));
  if (concept !== undefined) go(queueLink(concept));
  else announce(queue.every(isReviewed) ? "Nothing is left to review." : "This is the end of the queue. Review lists what you passed over.");
}

function previousInQueue() {
  if (placeInQueue() > 0) go(queueLink(reviewQueue()[placeInQueue() - 1]));
}

function queueProgress() {
  const queue = reviewQueue(), done = queue.filter(isReviewed).length;
  return [el("progress", { value: done, max: queue.length, "aria-label": "Reviewed" }), ` ${number(done)} of ${count(queue.length, "concept")} reviewed`];
}

function queuePart() {
  const queue = reviewQueue();
  if (!queue.length) return el("p.soft", { id: "queue" }, "There are no automatic judgements to review.");
  return el("section", { id: "queue" },
    el("p.soft", null, "Concepts with automatic judgements, the most useful first. From anywhere, n opens the next one that is not yet reviewed."),
    list(["", "Concept", "Words", "Sets", "Doubtful", "Least sure word", "Confidence", "State"], [...queue.entries()], ([index, concept]) => {
      const entries = entriesOf(concept), least = leastSureIn(concept);
      return item(queueLink(concept), [
        soft(index + 1), data.concepts[concept], entries.length, setsIn(concept).length, entries.filter((entry) => data.doubt[entry]).length,
        namedWord(least), confidenceMeter(least),
        isReviewed(concept) ? tag("reviewed", "decided") : decided.concepts.has(concept) && tag("begun"),
      ]);
    }));
}
