"""Families, loans from donors, and words that families share."""

import random
from pathlib import Path

import lingpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cldf_iwsa import InputError, LexStat, detect, evaluate, export, merge, patterns
from cldf_iwsa.cognates.study import Study

from .contact import DONOR, FAMILIES, HEADER, TAKER, contact_rows, write_contact
from .datasets import checksums, partition
from .saved import TERMS, edit, edit_metadata, save, table_in, valid

ROWS = contact_rows()
LOANS = [row["ID"] for row in ROWS if row["is_loan"]]
METADATA = "Wordlist-metadata.json"


@pytest.fixture(autouse=True)
def words(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_contact()


def with_families(**families):
    rows = [{**row, "FAMILY": families.get(row["DOCULECT"], row["FAMILY"])} for row in ROWS]
    return write_contact("other.tsv", rows)


def families_in_sets(result, families=FAMILIES):
    sets = result.sets.values()
    return {frozenset(families[form.partition("-")[0]] for form in forms) for forms in sets}


def crosses(result):
    return max(map(len, families_in_sets(result))) > 1


@pytest.mark.parametrize(
    "options",
    [{}, {"cluster": "infomap"}, {"threshold": 1}, {"partial": True}, {"method": "iwdsc"}],
)
def test_sets_stay_within_families_and_shared_words_are_grouped(options):
    result = detect("words.tsv", **options)
    assert not crosses(result)
    across = detect("words.tsv", across_families=True, **options)
    assert crosses(across) and not across.loans
    assert all(loan.source is None and loan.donor is None for loan in result.loans)
    assert not result.is_loan.any()
    if "threshold" not in options:
        cluster = {loan.form: loan.cluster for loan in result.loans}
        assert all(cluster[form] == cluster[form.replace("Omo", DONOR)] for form in LOANS)
        assert len(set(cluster.values())) == len(LOANS)


@pytest.mark.parametrize("options", [{}, {"partial": True}, {"method": "ned"}])
def test_a_donors_loans_get_their_source_and_sets_of_their_own(options):
    result = detect("words.tsv", donors=DONOR, **options)
    found = {loan.form: (loan.source, loan.donor) for loan in result.loans}
    assert found == {form: (form.replace("Omo", DONOR), DONOR) for form in LOANS}
    assert all(result.sets[result.set_of[form]] == [form] for form in LOANS)
    assert min(loan.confidence for loan in result.loans) > 0.8
    assert "Found 20 loans with a known donor, and 0 forms" in "\n".join(result.summary())


@pytest.mark.parametrize("family", ["Coast", ""])
def test_a_donor_may_be_of_the_same_family_or_of_none(family):
    result = detect(with_families(**dict.fromkeys(FAMILIES, family)), donors=[DONOR])
    assert [loan.form for loan in result.loans] == LOANS
    assert not crosses(result)
    assert "loans from Aka, since most words are alike" in "\n".join(result.summary())


def test_a_loan_that_changed_its_meaning_gets_no_wrong_source():
    rows = contact_rows(loans=40)
    by_id = {row["ID"]: row for row in rows}
    for row in rows:  # Only the donor's words have these sounds, so they betray its loans.
        if row["FAMILY"] == "Coast" or row["is_loan"]:
            row["TOKENS"] = row["TOKENS"].translate(str.maketrans("ptkeo", "fθxøy"))
    by_id["Omo-100"]["TOKENS"] = by_id["Aka-110"]["TOKENS"]
    by_id["Omo-101"]["TOKENS"] = "x ø f y θ ø x y"
    for form in ("Omo-100", "Omo-101"):
        by_id[form]["LOAN"] = "yes"
    by_id["Omo-0"]["COGID"] = 1
    path = write_contact("shifted.tsv", rows, [*HEADER, "LOAN", "COGID"])
    sources = {loan.form: loan.source for loan in detect(path, donors=DONOR, extend=True).loans}
    assert sources["Omo-100"] == "Aka-110"
    assert sources.get("Omo-101") is None


@pytest.mark.parametrize("name", ["", "Unclassified", "unknown", "?"])
@pytest.mark.parametrize("cluster", ["upgma", "infomap"])
def test_a_language_without_a_family_joins_any_but_bridges_none(name, cluster):
    rows = [*ROWS, *({**r, "ID": f"Yyy-{r['CONCEPT']}"} for r in ROWS if r["DOCULECT"] == "Omo")]
    rows[len(ROWS) :] = [{**row, "DOCULECT": "Yyy", "FAMILY": name} for row in rows[len(ROWS) :]]
    result = detect(write_contact("other.tsv", rows), cluster=cluster)
    found = families_in_sets(result, FAMILIES | {"Yyy": None})
    assert frozenset([None, "Hill"]) in found
    assert not any({"Coast", "Hill"} <= each for each in found)
    assert "free to join any: Yyy" in "\n".join(result.summary())


def test_each_isolate_is_a_family_and_spellings_of_one_name_are_not():
    isolates = detect(with_families(Omo="Isolate", Ulu="isolate"))
    assert all(isolates.set_of[f"Omo-{n}"] != isolates.set_of[f"Ulu-{n}"] for n in range(120))
    assert "check their Family: Omo and Ulu" in "\n".join(isolates.summary())
    respelt = detect(with_families(Ebe="COAST ", Iki="Co-ast"))
    assert respelt.sets == detect("words.tsv").sets


def test_a_language_with_two_families_has_none_and_is_named():
    rows = [dict(row) for row in ROWS]
    rows[0]["FAMILY"], rows[1]["FAMILY"] = "Hill", ""
    result = detect(write_contact("other.tsv", rows))
    assert "taken to have none: Aka (Hill, Coast)" in "\n".join(result.summary())
    assert result.wordlist.families["Ebe"] == "Coast"


def test_one_family_gets_the_sets_that_it_would_without_the_column(iwsa):
    one = detect(with_families(Omo="Coast", Ulu="Coast"))
    assert one.sets == detect(write_contact("bare.tsv", header=HEADER[:-1])).sets
    assert not one.loans and "loan" not in "\n".join(one.summary())
    assert "BorrowingTable" not in valid(one.write("out"))


@pytest.mark.parametrize("place", [0, 1, 121])
def test_a_wide_table_may_have_a_row_or_a_column_of_families(place):
    cell = {(row["DOCULECT"], row["CONCEPT"]): row["TOKENS"].replace(" ", "") for row in ROWS}
    lines = [["Concept", *FAMILIES]]
    lines += [[f"c{n}", *(cell[name, f"c{n}"] for name in FAMILIES)] for n in range(120)]
    lines.insert(place, ["Family", *FAMILIES.values()])
    save("wide.csv", "\n".join(map(",".join, lines)))
    assert detect("wide.csv", layout="languages-in-columns").wordlist.families == FAMILIES
    if place == 1:
        lines[0][0] = "Language"
        save("rows.csv", "\n".join(map(",".join, zip(*lines, strict=True))))
        assert detect("rows.csv", layout="languages-in-rows").wordlist.families == FAMILIES


def test_the_donors_wordlist_may_be_a_dataset_of_its_own():
    write_contact("coast.tsv", [row for row in ROWS if row["DOCULECT"] == DONOR])
    write_contact("hill.tsv", [row for row in ROWS if row["FAMILY"] == "Hill"])
    result = detect(["hill.tsv", "coast.tsv"], donors=[DONOR])
    assert [loan.form for loan in result.loans] == [f"hill-{form}" for form in LOANS]
    assert set(result.wordlist.families.values()) == {"Coast", "Hill"}


@settings(max_examples=5)
@given(st.integers(0, 99), st.sampled_from([None, DONOR]))
def test_no_order_of_rows_or_number_of_threads_changes_the_loans(seed, donor):
    rows = contact_rows(seed, 60, 12)
    first = detect(write_contact("a.tsv", rows), donors=donor, threads=1)
    random.Random(seed).shuffle(rows)
    second = detect(write_contact("b.tsv", rows), donors=donor, threads=2)
    assert first.loans and sorted(first.loans) == sorted(second.loans)
    assert partition(first.set_of) == partition(second.set_of)


@pytest.mark.parametrize("donors", [None, DONOR])
def test_without_contact_under_a_hundredth_of_the_forms_seem_shared(donors):
    paths = [write_contact(f"{seed}.tsv", contact_rows(seed, loans=0)) for seed in range(8)]
    assert sum(len(detect(path, donors=donors).loans) for path in paths) < 8 * len(ROWS) / 100


@pytest.mark.parametrize(
    "options, message",
    [
        ({"donors": ["Akka"]}, "Did you mean 'Aka'"),
        ({"donors": ["Aka"], "languages": ["Omo", "Ulu"]}, "Is it among --languages"),
        ({"donors": list(FAMILIES)}, "All languages are donors"),
    ],
)
def test_donors_that_cannot_be_used_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        detect("words.tsv", **options)


def test_a_single_concept_is_enough_to_run():
    for donors in (None, DONOR, ["Aka", "Ebe", "Iki", "Ulu"]):
        assert detect("words.tsv", concepts=["c100"], donors=donors).loans == []


def test_the_table_is_valid_and_reads_back_as_it_was_found(iwsa):
    run = iwsa("cognates", "words.tsv", "--donors", DONOR, "--output", "out")
    assert "Found 20 loans with a known donor" in run.out
    row = next(iter(valid(Path("out", METADATA))["BorrowingTable"]))
    assert 0.8 < row.pop("Confidence") <= 1
    assert row == {
        **{"ID": "1", "Target_Form_ID": "Omo-0", "Source_Form_ID": "Aka-0"},
        **{"Source_Language_ID": "Aka", "Xenolog_Cluster_ID": "c0-loan-1"},
        "Borrowing_Detection_Method": "calibrated",
    }
    assert Study.open("out").loans == detect("words.tsv", donors=DONOR).loans


def test_exports_leave_out_receivers_but_keep_words_of_unknown_direction(iwsa):
    for name, donors in (("known", [DONOR]), ("unknown", None)):
        result = detect("words.tsv", donors=donors)
        export(result, "phylip", f"a/{name}")
        export(result.write(name), "phylip", f"b/{name}")
    assert checksums(Path("a")) == checksums(Path("b"))
    known = iwsa("export", "known", "--format", "phylip", "--output", "k.phy").out
    assert "Left out 20 loans" in known and "unknown direction" not in known
    unknown = iwsa("export", "unknown", "--format", "phylip", "--output", "u.phy").out
    assert "share in an unknown direction" in unknown and "Left out" not in unknown
    assert "?" in Path("k.phy").read_text() and "?" not in Path("u.phy").read_text()


def test_a_new_run_replaces_inferred_loans_and_other_commands_keep_them(iwsa):
    detect("words.tsv", donors=DONOR).write("first")
    assert iwsa("align", "first", "--output", "aligned").status == 0
    assert Study.open("aligned").loans == Study.open("first").loans
    again = Study.open(detect("first").write("second"))
    assert again.loans and not again.is_loan.any()
    assert [path.name for path in Path("second").glob("*borrow*")] == ["iwsa-borrowings.csv"]
    none = valid(detect("first", across_families=True).write("third"))
    assert "BorrowingTable" not in none and not list(Path("third").glob("*borrow*"))


def test_experts_rows_stay_whether_in_their_table_or_in_ours(iwsa):
    metadata = detect("words.tsv", donors=DONOR).write("first")
    edit(Path("first/iwsa-borrowings.csv"), "calibrated\n2,", "expert\n2,")
    for name, options in (("second", {}), ("third", {"across_families": True})):
        study = Study.open(detect("first", **options).write(name))
        valid(Path(name, METADATA))
        assert study.is_loan.sum() == 1 and study.is_loan[study.wordlist.form_index["Omo-0"]]

    edit_metadata(metadata, lambda m: table_in(m, "iwsa-borrowings.csv").pop("dc:creator"))
    dataset = valid(detect("first").write("fourth"))
    assert Study.open("fourth").is_loan.sum() == len(LOANS)
    assert dataset["iwsa-borrowings.csv"].common_props["dc:type"] == TERMS + "BorrowingTable"
    assert str(dataset["BorrowingTable"].url) == "iwsa-borrowings-2.csv"


def marked(**marks):
    """With `Aka` and `Ebe` judged, and these cells in a column of loans."""
    sets = detect("words.tsv").set_of
    rows = [{**row, "LOAN": marks.get(row["ID"].replace("-", ""))} for row in ROWS]
    for row in rows:
        row["COGID"] = sets[row["ID"]] * (row["DOCULECT"] in ("Aka", "Ebe"))
    return write_contact("marked.tsv", rows, [*HEADER, "COGID", "LOAN"])


def test_only_extend_keeps_to_the_marks():
    path = marked(Omo0="no", Omo1="yes", Aka1="no", Omo2="yes")
    assert [loan.form for loan in detect(path, donors=DONOR).loans] == LOANS
    extended = detect(path, donors=DONOR, extend=True)
    assert [loan.form for loan in extended.loans] == LOANS[1:] and not crosses(extended)
    # Without donors, a word is the source only if experts say that it is no loan itself.
    sources = {loan.form: loan.source for loan in detect(path, extend=True).loans if loan.source}
    assert sources == {"Omo-1": "Aka-1"}


def test_experts_sets_may_cross_families_and_ignore_inferred_loans():
    sets = detect("words.tsv", across_families=True).set_of
    rows = [{**row, "COGID": sets[row["ID"]] * (row["DOCULECT"] != "Iki")} for row in ROWS]
    result = detect(write_contact("j.tsv", rows, [*HEADER, "COGID"]), extend=True, donors=DONOR)
    assert all(result.set_of[form] == sets[form] for form in LOANS)
    placed = [row["ID"] for row in ROWS[:100] if row["DOCULECT"] == "Iki"]
    assert sum(result.set_of[form] == sets[form] for form in placed) >= 15
    assert result.is_loan.any() and not Study.open(result, "expert").is_loan.any()


def test_the_drop_in_knows_no_families():
    rows = [{**row, "ID": number} for number, row in enumerate(ROWS, 1)]
    lex = LexStat(lingpy.Wordlist(write_contact("numbered.tsv", rows)))
    lex.get_scorer()
    lex.cluster(method="lexstat", ref="cogid")
    assert lex[1, "cogid"] == lex[4, "cogid"]


def test_evaluate_scores_loans_where_the_gold_has_marks_even_without_sets(iwsa):
    rows = [{**row, "LOAN": int(row["is_loan"] or row["ID"] == "Ulu-100")} for row in ROWS]
    gold = write_contact("gold.tsv", rows, [*HEADER, "LOAN"])
    expected = {"loan_precision": 1, "loan_recall": 20 / 21, "loan_f": 40 / 41}
    assert evaluate(gold, donors=[DONOR]) == expected
    assert evaluate(gold, detect("words.tsv", donors=DONOR).write("out")) == expected
    assert "loan_f             0.9756" in iwsa("evaluate", gold, "--donors", DONOR).out
    assert "Name the --donors" in iwsa("evaluate", gold, "--across-families").err
    assert "no expert cognate sets" in iwsa("evaluate", "words.tsv", "--donors", DONOR).err


def test_evaluate_scores_groups_where_the_gold_has_them():
    metadata = detect("words.tsv").write("gold")
    edit_metadata(metadata, lambda m: table_in(m, "iwsa-borrowings.csv").pop("dc:creator"))
    same = evaluate("gold", detect("words.tsv"))
    assert same["loan_f"] == same["shared_f"] == 1 and "f" not in same
    fewer = evaluate("gold", detect(write_contact("fewer.tsv", contact_rows(loans=10))))
    assert fewer["shared_recall"] < fewer["shared_precision"] and fewer["loan_recall"] < 0.7


@pytest.mark.parametrize("is_written", [False, True])
def test_a_review_unmarks_and_confirms_inferred_loans_and_keeps_the_rest(iwsa, is_written):
    study = detect("words.tsv", donors=DONOR)
    study = study.write("sets") if is_written else study
    header, *lines = export(study, "edictor", "review.tsv").path.read_text().splitlines()
    rows = [dict(zip(header.split("\t"), line.split("\t"), strict=False)) for line in lines[:-1]]
    row = {each["_KEY"]: each for each in rows}
    assert [key for key in row if row[key]["LOAN"] == "1"] == LOANS
    row["Omo-0"]["LOAN"], row["Omo-1"]["CONFIRMED"] = "0", "yes"
    row["Omo-2"]["COGID"] = row["Ulu-2"]["COGID"]
    merged = merge(study, write_contact("edited.tsv", rows, list(rows[0])))
    assert "2 forms marked as a loan: Omo-1, Omo-2" in "\n".join(merged.summary())
    stored = Study.open(merged.write("merged"))
    assert [loan.form for loan in stored.loans] == LOANS[1:] and stored.loans == merged.loans
    again = detect("merged", extend=True)
    assert [again.wordlist.form_ids[n] for n in again.is_loan.nonzero()[0]] == LOANS[1:3]
    assert "Did not keep the last run's loans from Aka" in "\n".join(again.summary())
    assert "Omo-0" not in {loan.form for loan in detect("merged", extend=True, donors=DONOR).loans}


def with_column_of_loans(cell_of, name="column.tsv"):
    return write_contact(name, [{**row, "LOAN": cell_of(row)} for row in ROWS], [*HEADER, "LOAN"])


def test_a_column_that_is_false_by_default_denies_nothing_even_after_a_first_mark():
    path = with_column_of_loans(lambda row: row["ID"] == "Omo-0")
    assert [loan.form for loan in detect(path, donors=DONOR, extend=True).loans] == LOANS


@pytest.mark.parametrize("mark", ["x", "Y", "Loan", "Aka", "< Arabic", "from Aka"])
def test_a_mark_is_read_as_people_type_it(mark):
    study = Study.open(with_column_of_loans(lambda row: mark * row["is_loan"]))
    assert study.is_loan.sum() == len(LOANS) and not study.stored_loans.notes


def test_a_cell_that_is_no_plain_mark_is_named():
    result = detect(with_column_of_loans(lambda row: "perhaps" * row["is_loan"]))
    assert "so write true: perhaps" in "\n".join(export(result, "phylip", "a.phy").notes)


def test_an_experts_row_may_name_an_unlisted_donor_and_is_not_replaced_even_by_force(iwsa):
    detect("words.tsv").write("first")
    table = Path("first/iwsa-borrowings.csv")
    table.write_text(table.read_text() + "999,Ulu-100,,Arabic,c100-loan-1,,expert\n")
    study = Study.open(detect("first").write("second"))
    assert [study.wordlist.form_ids[n] for n in study.is_loan.nonzero()[0]] == ["Ulu-100"]
    run = iwsa("cognates", "words.tsv", "--output", "second", "--force")
    assert run.status == 1 and "1 expert row of a BorrowingTable" in run.err
    assert iwsa("cognates", "first", "--output", "second", "--force").status == 0


@pytest.mark.parametrize("first", ["family,", "Family,", ",family"])
def test_a_row_of_families_may_be_in_small_letters_or_beside_the_numbers(first):
    names = dict(zip(FAMILIES, ["mayan"] * 3 + ["uto-aztecan"] * 2, strict=True))
    cell = {(row["DOCULECT"], row["CONCEPT"]): row["TOKENS"].replace(" ", "") for row in ROWS}
    lines = [["No", "Gloss", *names], [first, *names.values()]]
    lines += [[str(n), f"c{n}", *(cell[name, f"c{n}"] for name in names)] for n in range(120)]
    save("wide.csv", "\n".join(map(",".join, lines)))
    assert detect("wide.csv", layout="languages-in-columns").wordlist.families == names


def test_no_word_is_predicted_from_another_family():
    result = detect("words.tsv")
    missing = [each.cognateset for each in patterns(result).missing("Omo")]
    assert missing and all(form[:3] == "Ulu" for id_ in missing for form in result.sets[id_])


def test_a_fitted_model_knows_the_donors_by_name():
    metadata = detect("words.tsv").write("named")
    edit(Path("named/languages.csv"), "Aka,Aka", "Aka,High Aka")
    model = detect(write_contact("more.tsv", contact_rows(concepts=140))).model
    assert [loan.form for loan in detect(metadata, donors="High Aka", model=model).loans] == LOANS


def test_a_model_fitted_to_other_concepts_finds_the_loans():
    rows = contact_rows(concepts=240)
    new = write_contact("new.tsv", rows[: len(rows) // 2])
    model = detect(write_contact("old.tsv", rows[len(rows) // 2 :])).model
    for donors in (None, DONOR):
        found = {loan.form for loan in detect(new, donors=donors, model=model).loans}
        taken = {form for form in found if form.startswith(TAKER)}
        assert len(taken ^ set(LOANS)) <= 2
