// What the reader has narrowed the words to, in all views.

const STATUSES = new Map([
  ["all words", () => true],
  ["doubtful", (entry) => data.doubt[entry]],
  ["automatic", isAutomatic],
  ["expert", isExpert],
  ["experts disagree", (entry) => disputed().has(entry)],
  ["loan", (entry) => isLoan(data.form[entry])],
  ["irregular", (entry) => irregularByEntry().has(entry)],
  ["unjudged", (entry) => data.status[entry] === UNJUDGED],
]);

const filter = {
  language: -1,
  status: "all words",
  hasLanguage: (entry) => filter.language < 0 || languageOf(entry) === filter.language,
  passes: (entry) => filter.hasLanguage(entry) && STATUSES.get(filter.status)(entry),
};

function setFilter({ language, status }) {
  filter.language = data.languageIds.indexOf(language);
  filter.status = STATUSES.has(status) ? status : "all words";
}

const languageOptions = once(() => [...data.languages.entries()].sort((a, b) => a[1].localeCompare(b[1])));

function languageFilter() {
  const options = [[-1, "all languages"], ...languageOptions()];
  return select("Language", options, filter.language, (value) => amend({ language: data.languageIds[value] }));
}

function statusFilter() {
  const options = [...STATUSES.keys()].map((name) => [name, name]);
  return select("Status", options, filter.status, (status) => amend({ status }));
}
