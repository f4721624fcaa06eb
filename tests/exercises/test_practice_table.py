"""The practice chapter's own cells, run on tables as readers bring them."""

import ast
import pickle
import re
import subprocess
import sys
import unicodedata

import matplotlib
import nbformat
import numpy as np
import pandas as pd
import pytest

from tools.pages import BOOK, ROOT

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::FutureWarning")


@pytest.fixture(scope="module")
def chapter():
    cells = nbformat.read(BOOK / "practice.ipynb", 4).cells
    names = {}
    with matplotlib.rc_context():
        for cell in cells:
            if "setup" in cell.metadata.get("tags", []) or cell.source.startswith("def fit_table"):
                exec(cell.source, names)
    return names


@pytest.fixture
def fit_table(chapter):
    return chapter["fit_table"]


@pytest.fixture
def read(chapter, tmp_path):
    """Save a text or some bytes, and read the file as the chapter says."""

    def read(content, **options):
        path = tmp_path / "my data.csv"
        path.write_bytes(content.encode("utf-8") if isinstance(content, str) else content)
        return chapter["tables"].read_csv(path, **options)

    return read


@pytest.fixture
def report(chapter, capsys):
    """What `fit_table` prints before its search."""

    def report(table):
        X, _ = chapter["tables"].split_labels(table, "pain")
        chapter["tables"].choose_columns(X)
        return capsys.readouterr().out

    return report


def untidy_table():
    """The answer depends on both the color and the size."""
    rng = np.random.default_rng(0)
    color, size = rng.choice(["red", "blue"], 120), rng.choice([1000, 5000], 120)
    table = pd.DataFrame(
        {
            "color": color,
            "size": pd.array(size, dtype="Int64"),
            "flag": rng.random(120) < 0.5,
            "mixed": pd.Series([1, "a", None] * 40, dtype=object),
            "grade": pd.Categorical([1, 2] * 60),
            "day": pd.to_datetime(["2020-01-01"] * 120),
            "answer": np.where((color == "red") & (size > 2000), "yes", "no"),
        }
    )
    table.loc[0, "size"] = table.loc[1, "color"] = table.loc[2, "answer"] = None
    return table


@pytest.mark.parametrize(
    "change",
    [
        lambda table: table,
        lambda table: table.set_axis([9, 8, 7, 6, 5, 4, "answer"], axis=1),
        lambda table: table[["color", "size", "answer"]].astype(str),
        lambda table: (table == ["red", 5000, True, 1, 1, None, "yes"]).fillna(False).astype(bool),
    ],
    ids=["untidy", "numbered columns", "only text", "only flags"],
)
def test_the_readers_own_table_is_learned(fit_table, change):
    table = change(untidy_table())
    model = fit_table(table, "answer")
    complete = table[3:]
    assert np.mean(model.predict(complete.drop(columns="answer")) == complete["answer"]) > 0.95


def test_a_target_that_is_not_a_class_is_refused(fit_table):
    with pytest.raises(ValueError, match="'size' needs two or more classes"):
        fit_table(untidy_table().assign(size=range(120)), "size")


def patients(n=48):
    """Only the dose tells the classes apart."""
    rng = np.random.default_rng(0)
    level = np.arange(n) % 2
    return pd.DataFrame(
        {
            "dose": (2 + 3 * level + rng.random(n)).round(2),
            "income": rng.uniform(900, 9000, n).round(1),
            "age": rng.integers(20, 80, n),
            "region": rng.choice(["NA", "Côte Est"], n),
            "pain": np.array(["None", "Sévère"])[level],
        }
    )


def csv(table, **options):
    return table.to_csv(index=False, lineterminator="\n", **options)


def changed(table, column, cells):
    table = table.astype({column: object})
    table.loc[list(cells), column] = list(cells.values())
    return table


def inserted(line, text):
    lines = CLEAN.split("\n")
    return "\n".join([*lines[: line - 1], text, *lines[line - 1 :]])


def grouped(marks, sep):
    """The numbers, with other marks for the thousands and the decimals."""
    table, style = patients(), str.maketrans(",.", marks)
    for name in "dose", "income":
        table[name] = [f"{value:,}".translate(style) for value in table[name]]
    return csv(table, sep=sep)


CLEAN = csv(patients())
SAVED = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "blank rows": "\n" + inserted(5, "\n  \n,,,,") + "\n,,,,\n",
    "title": "Trial results\n\n" + CLEAN,
    "padded title": "Trial results,,,,\n,,,,\n" + CLEAN,
    "title with commas": "Trial 4, March\nSite B, ward 2\n" + grouped(".,", ";"),
    "separator line": "sep=;\n" + csv(patients(), sep=";"),
    "semicolons": csv(patients(), sep=";"),
    "tabs": csv(patients(), sep="\t"),
    "all quoted": csv(patients(), quoting=1),
    "spaces": CLEAN.replace(",", " , ").replace("\n", " \n"),
    "no-break spaces": CLEAN.replace(" ", "\xa0"),
    "separate accents": unicodedata.normalize("NFD", CLEAN),
    "separator ends each line": CLEAN.replace("\n", ",\n"),
    "separator ends the header": CLEAN.replace("\n", ",\n", 1),
    "separator ends each row": CLEAN.replace("\n", ",\n").replace(",\n", "\n", 1),
    "decimal commas": csv(patients(), sep=";", decimal=","),
    "quoted decimal commas": csv(patients(), decimal=","),
    "1,234.5": grouped(",.", ","),
    "1.234,5": grouped(".,", ";"),
    "1 234,5": grouped("\u202f,", ";"),
    "1'234.5": grouped("'.", ";"),
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_a_file_as_people_save_it_gives_the_clean_table(read, text):
    pd.testing.assert_frame_equal(read(text).reset_index(drop=True), patients())


def test_what_the_reading_skips_or_converts_is_printed(read, capsys):
    table = read("Trial\nweight;dose;pain\n1.250;0,5;a\n2.000;NA;b\n3.125;1,5;a\n")
    assert table["weight"].tolist() == [1250, 2000, 3125]
    assert capsys.readouterr().out.splitlines() == [
        "Skipped line 1, above the header: 'Trial'",
        "Read 'NA' as missing in 'dose': line 4.",
        "Read '1.250' as 1250 in 'weight'.",
        "Read '0,5' as 0.5 in 'dose'.",
    ]


def test_line_numbers_count_titles_blank_rows_and_cells_of_two_lines(read):
    table = read('\nTrial\n\nnote,dose,pain\n"two\nlines",1,a\n\nb,2,c\n')
    assert table.index.tolist() == [5, 8]


REFUSED = {
    "cp1252": (CLEAN.encode("cp1252"), 'not UTF-8 text. Save it as "CSV UTF-8"'),
    "UTF-16": (CLEAN.encode("utf-16"), "not UTF-8 text"),
    "NUL": (inserted(3, "1,2,3,NA\0,None"), "Line 3 holds a NUL"),
    "empty": ("", "no rows of data"),
    "only a header": ("dose,pain\n", "no rows of data"),
    "no header": (CLEAN.split("\n", 1)[1], "Line 1 holds data"),
    "no separator": ("dose pain\n1 a\n2 b\n", "No comma, semicolon or tab"),
    "short row": (inserted(7, "1,2,NA,None"), "Line 7 has 4 cells.* calls for 5"),
    "long row": (inserted(7, "1,5,2,3,NA,None"), "Line 7 has 6 cells.* calls for 5"),
    "long first row": (inserted(2, "1,5,2,3,NA,None"), "Line 2 has 6 cells"),
    "long row without a label": (inserted(7, "1,5,2,3,NA,"), "Line 7 has 6 cells"),
    "short header": (CLEAN.replace("dose,", "", 1), "Line 2 has 5 cells.* calls for 4"),
    "long header": ("extra," + CLEAN, "Line 2 has 5 cells.* calls for 6"),
    "footnote": (CLEAN + "Source: the ward\n", "Line 50 has 1 cell.*skip_lines"),
    "open quote": (inserted(7, '1,2,3,"NA,None'), "quotation mark.*Lines to look at: 7"),
    "one name twice": (CLEAN.replace("age", "dose", 1), "'dose' more than once"),
    "header twice": (CLEAN + CLEAN, r"again on line 50.*skip_lines=\[50\]"),
    "units": (inserted(2, "mg,EUR,years,,"), r"row of units.*skip_lines=\[2\]"),
    "group names": ("Drug,Person,Person,,Result\n" + CLEAN, r"second header.*skip_lines=\[1\]"),
    "1,250": ('x,pain\n"1,250",a\n7,b\n', "'1,250' on line 2.*decimal="),
    "1.250": ("x;pain\n7;a\n1.250;b\n", "'1.250' on line 3.*decimal="),
    "both marks": ("x;pain\n1.5;a\n2,5;b\n", "'1.5' on line 2, but '2,5' on line 3"),
}


@pytest.mark.parametrize(("content", "message"), REFUSED.values(), ids=REFUSED)
def test_an_unclear_file_is_refused_with_the_cause(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("content", "options", "x"),
    [
        ("x,pain\n1,é\n2,b\n".encode("cp1252"), {"encoding": "cp1252"}, [1, 2]),
        ("x pain\n1 a\n2 b\n", {"sep": " "}, [1, 2]),
        ("x,pain\nmg,\n1,a\n2,b\nThe end", {"skip_lines": [2, 5]}, [1, 2]),
        ("x;pain\n1,250;a\n7;b\n", {"decimal": ","}, [1.25, 7]),
        ("x;pain\n1,250;a\n7;b\n", {"decimal": "."}, [1250, 7]),
        ("x,pain\n-999.0,a\n7,b\n", {"na_values": [-999]}, [np.nan, 7]),
        ("x,pain\nn/a,a\n7,b\n", {"na_values": "n/a"}, [np.nan, 7]),
        ("x,pain\n1.250,a\n7,b\n", {}, [1.25, 7]),
        ("x,pain\n007,a\n7,b\n", {}, ["007", "7"]),
    ],
    ids=range(9),
)
def test_the_options_settle_an_unclear_file(read, content, options, x):
    np.testing.assert_array_equal(read(content, **options)["x"].tolist(), x)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"decimal": ","}, "on line 2, which is not a number with decimal=','"),
        ({"decimal": ";"}, "decimal must be"),
        ({"sep": r"\s+"}, "one character"),
        ({"na_values": {"Dose": ["?"]}}, "names 'Dose', but the columns are"),
    ],
)
def test_a_wrong_option_is_refused(read, options, message):
    with pytest.raises(ValueError, match=message):
        read(CLEAN, **options)


@pytest.mark.parametrize("rows", [16, 48])
@pytest.mark.parametrize(
    "words",
    [["?"], [" ?"], ["-"], ["missing"], ["None"], ["#DIV/0!"], ["2.5.1"], ["?", "-", "lost"] * 3],
    ids=str,
)
def test_a_word_among_numbers_is_named_with_a_fix_that_works(fit_table, read, rows, words):
    cells = dict(enumerate(words, 3))
    text = csv(changed(patients(rows), "dose", cells))
    with pytest.raises(ValueError, match="'dose' holds numbers") as error:
        fit_table(read(text), "pain")
    assert f"{words[0].strip()!r} on line 5" in str(error.value)

    markers = ast.literal_eval(re.search("na_values=(.*)", str(error.value))[1])
    expected = patients(rows)["dose"].mask(lambda dose: dose.index.isin(cells))
    np.testing.assert_array_equal(read(text, na_values=markers)["dose"], expected)


def test_the_fix_for_a_dataframe_works(fit_table, capsys):
    table = changed(changed(patients(), "dose", {3: "n/a"}), "age", {9: "?"})
    with pytest.raises(ValueError, match=r"'n/a' in row 3 \(line 5 of a plain CSV\)") as error:
        fit_table(table, "pain")
    for fix in re.findall(r"table\[.*", str(error.value)):
        exec(fix, {"table": table, "pd": pd})

    model = fit_table(table, "pain")
    printed = capsys.readouterr().out
    assert re.search(r"dose +numbers: 2\S* to 5\S*, 1 missing", printed)
    assert re.search(r"age +numbers: .*, 1 missing", printed)
    assert model.score(patients().drop(columns="pain"), patients()["pain"]) == 1


def test_an_untidy_file_gives_the_same_model_as_the_clean_table(fit_table, read, capsys):
    table = patients().assign(notes=None, name=[f"p{n}" for n in range(48)])
    table.loc[48] = [1.5, 1.5, 30, "NA", "", None, "p48"]
    text = "\ufeffTrial\r\n" + table.to_csv(sep=";", decimal=",", lineterminator="\r\n")
    table = read(text)
    model = pickle.loads(pickle.dumps(fit_table(table, "pain")))
    printed = re.sub(" +", " ", capsys.readouterr().out)
    for line in [
        "Dropped 1 of 49 rows, which have no label: line 51.",
        "Classes: 'None' (24 rows), 'Sévère' (24 rows)",
        "Unnamed: 0 left out: an index",
        "notes left out: it is empty",
        "name left out: every row has its own text",
        "region categories: ",
    ]:
        assert line in printed

    clean = fit_table(patients(), "pain")
    assert model.classes_.tolist() == ["None", "Sévère"]
    np.testing.assert_allclose(
        model.decision_function(table[:48].drop(columns="pain")),
        clean.decision_function(patients().drop(columns="pain")),
    )


def test_the_model_reads_new_rows_as_it_read_the_table(fit_table):
    model = fit_table(patients().astype(str), "pain")
    X = patients().drop(columns="pain")
    padded = X.map(lambda cell: f" {cell} ")
    np.testing.assert_allclose(model.decision_function(padded), model.decision_function(X))
    assert model.score(X, patients()["pain"]) == 1
    with pytest.raises(ValueError, match=r"'dose' needs numbers, but has '\?' in row 3"):
        model.predict(changed(X, "dose", {3: "?"}))


@pytest.mark.parametrize("name", ["None", "NA", "null", "nan", "N/A"])
@pytest.mark.parametrize("other", ["Mild", "1"])
def test_a_class_keeps_a_name_that_pandas_erases(read, report, name, other):
    table = read(csv(patients().assign(pain=[name, other] * 24, region=[name, "EU"] * 24)))
    printed = report(table)
    assert "48 rows, none dropped" in printed
    assert f"{name!r} (24 rows)" in printed
    assert table["region"].tolist() == [name, "EU"] * 24


def test_labels_with_stray_spaces_are_one_class(chapter, capsys):
    table = changed(patients(), "pain", {0: " None", 2: "None\xa0", 3: " "})
    _, y = chapter["tables"].split_labels(table, "pain")
    assert y.tolist() == patients()["pain"].drop(3).tolist()
    assert "Read the label ' None' as 'None': row 0." in capsys.readouterr().out


def test_labels_that_are_all_padded_still_match_the_table(chapter):
    _, y = chapter["tables"].split_labels(patients().assign(pain=[" a", " b"] * 24), "pain")
    assert y.tolist() == [" a", " b"] * 24


def with_column(name, values):
    return patients().assign(**{name: np.resize(np.array(values, dtype=object), 48).tolist()})


STOPPED = {
    "rare": (changed(patients(), "pain", {4: "Mild"}), "'Mild' has only 1 row: row 4"),
    "seven rows": (patients(15), "'Sévère' has only 7 rows"),
    "misspelled": (changed(patients(), "pain", {4: "none"}), "'None' and 'none' are one class"),
    "label ?": (changed(patients(), "pain", {4: "?"}), r"na_values=\{'pain': \['\?'\]\}"),
    "one class": (with_column("pain", ["Mild"]), "only one class, 'Mild'"),
    "no labels": (with_column("pain", [None, ""]), "no row has a label"),
    "no rows": (patients(0), "no row has a label"),
    "measured": (with_column("pain", np.arange(48) / 7), "48 different values.*regression"),
    "names": (with_column("pain", [f"p{n}" for n in range(48)]), "48 different.*like a name"),
    "fractions": (with_column("pain", [0.5, 1.5]), "fractions, such as 0.5 in row 0"),
    "infinite label": (with_column("pain", [1.0, np.inf]), "infinity, inf in row 1"),
    "unknown target": (
        patients().rename(columns={"pain": "Pain "}),
        r"\['dose', 'income', 'age', 'region', 'Pain '\].\nDid you mean 'Pain '",
    ),
    "unsplit": (pd.DataFrame({"dose;pain": ["1;a"]}), "separator"),
    "name twice": (patients().rename(columns={"age": "dose"}), "'dose' more than once"),
    "only the target": (patients()[["pain"]], "no column to learn from"),
    "infinity": (with_column("x", [1.5, -np.inf]), "'x' has an infinity, '-inf' in row 1"),
    "overflow": (with_column("x", ["1.5", "1e999"]), "'x' has an infinity, '1e999' in row 1"),
    "flags and ?": (with_column("x", [0, 1, "?"]), r"'\?' in row 2"),
    "flags and a typo": (with_column("x", [0, 1] * 23 + ["o", 1]), "'o' in row 46"),
    "commas": (with_column("x", ["1,5", "2,5", "?"]), "decimal comma.*'1,5' in row 0"),
    "thousands": (with_column("x", ["950", "1,250"]), "thousands.*'1,250' in row 1"),
    "dollars": (with_column("x", [f"${n}" for n in range(48)]), r"unit, such as '\$0'"),
    "one unit": (changed(patients(), "dose", {3: "5 mg"}), "unit, such as '5 mg' in row 3"),
}


@pytest.mark.parametrize(("table", "message"), STOPPED.values(), ids=STOPPED)
def test_a_table_that_cannot_be_learned_is_refused_with_the_cause(fit_table, table, message):
    with pytest.raises(ValueError, match=message):
        fit_table(table, "pain")


REPORTED = {
    "erased class": (with_column("pain", ["a", "b", None]), "Dropped 16 of 48.*\n.*named .None"),
    "class ?": (with_column("pain", ["a", "b", "?"]), r"If '\?' means that the label is missing"),
    "two cases": (with_column("pain", ["a", "b", "A"]), "If 'a' and 'A' are one class"),
    "two spellings": (with_column("x", ["eu", "EU"]), "If 'eu' and 'EU' are one category"),
    "doors": (with_column("x", ["2", "3", "4", "5+"]), "x +categories.*\n.*36 numbers as text"),
    "cards": (with_column("x", [*"23456789JQKA"]), "x +categories"),
    "ordinals": (with_column("x", [f"{n}th" for n in range(4, 13)]), "x +categories"),
    "codes": (with_column("x", ["10", "20"]), "x +categories.*\n.*pd.to_numeric"),
    "declared": (with_column("x", [0, 1, "?"]).astype({"x": "category"}), "x +categories"),
    "blank text": (with_column("x", ["1.5", "", "2.5"]), "x +numbers: 1.5 to 2.5, 16 missing"),
    "empty": (with_column("x", [np.nan]), "x +left out: it is empty"),
    "identifier": (with_column("PatientID", range(900, 0, -7)), "PatientID +left out"),
    "repeated identifier": (with_column("ward_id", [1, 2]), "ward_id +numbers.*\n.*identifier"),
    "counter": (with_column("x", range(0, 480, 10)), "x +numbers.*\n.*like an index"),
    "shuffled counter": (with_column("x", np.arange(48) * 5 % 48), "x +num.*\n.*like an index"),
    "not an identifier": (with_column("acid", range(900, 0, -7)), r"acid +numbers.*\n\Z"),
    "blank header": (with_column("Unnamed: 5", [0.5, 1]), "header is blank"),
    "renamed twin": (with_column("pain.1", ["a", "b"]), "may have 'pain' twice"),
}


@pytest.mark.parametrize(("table", "message"), REPORTED.values(), ids=REPORTED)
def test_each_decision_is_printed(report, table, message):
    assert re.search(message, report(table))


def test_only_the_tables_need_pandas():
    code = "import sys; sys.modules['pandas'] = None; from svmlib import SVC; import svmlib.tables"
    result = subprocess.run(
        [sys.executable, "-c", code], cwd=ROOT, capture_output=True, encoding="utf-8"
    )
    assert result.stderr.strip().endswith("svmlib.tables needs pandas. Run: pip install pandas")
