"""Tables of numbers, as spreadsheets and programs save them."""

import pytest
import yaml

import echolux

ONE = "light\n0\n0.5\n-1.25\n1.5\n1\n"
TWO = "a,b\n0,1\n0.5,0.25\n-1.25,0\n1.5,-0.5\n1,2\n"
COLUMNS = [[0, 0.5, -1.25, 1.5, 1], [1, 0.25, 0, -0.5, 2]]


@pytest.fixture
def read(tmp_path):
    def columns(content):
        (tmp_path / "code.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        code = {"type": "correlations", "correlations": tmp_path / "code.csv"}
        camera = echolux.Camera({"type": "itof", "frequencies_hz": 20e6, "phases": len(COLUMNS), "code": code})
        return yaml.safe_load(camera.yaml)["code"]["correlations"]

    return columns


def headless(text):
    return text.partition("\n")[2]


FORMS = {
    "clean": lambda text: text,
    "no header": headless,
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "the same with no header": lambda text: headless(text.replace(",", ";").replace(".", ",")),
    "Excel's Unicode text": lambda text: text.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "Excel's own encoding": lambda text: ("Pulse in µW\n" + text).encode("cp1252"),
    "NumPy": lambda text: "# " + text.replace(",", " "),
    "aligned": lambda text: text.replace(",", " \xa0 ").replace("\n", "\n   "),
    "quoted": lambda text: '"' + text.replace(",", '","').replace(".", ",").replace("\n", '"\n"'),
    "CR": lambda text: text.replace("\n", "\r"),
    "minus sign": lambda text: text.replace("-", "\u2212"),
    "trailing separator": lambda text: text.replace("\n", ",\n"),
    "empty first column": lambda text: "," + text.replace("\n", "\n,"),
    "remarks": lambda text: text.replace("\n", ",looks good; no drift\n"),
    "labels first": lambda text: "row," + text.replace("\n", "\nrow,", 5),
    "title, comments and gaps": lambda text: "Unit 7 at 20 MHz\n\n" + text.replace("\n", "\n\n# 12\n"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_ordinary_form_gives_the_same_numbers(read, form):
    assert read(FORMS[form](ONE)) == COLUMNS[:1]
    assert read(FORMS[form](TWO)) == COLUMNS


@pytest.mark.parametrize("spoilt", ["NaN", "-inf", "n/a", "#DIV/0!", "#N/A", "0..5", "\uff15"])
@pytest.mark.parametrize("text", [ONE, TWO, headless(ONE), headless(TWO)], ids=range(4))
def test_a_spoilt_cell_never_passes_for_a_title_or_a_comment(read, text, spoilt):
    lines = text.splitlines()
    for row in range(len(lines) - 5, len(lines)):
        changed = [*lines[:row], ",".join([spoilt, *lines[row].split(",")[1:]]), *lines[row + 1 :]]
        with pytest.raises(echolux.InputError, match=f"code.csv:{row + 1}: column 1: expected a number"):
            read("\n".join(changed))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("a,b\n", "has no row of plain numbers"),
        ("0,50\n1,25\n0,75\n", "could be one number or two"),
        ("1,0\n0,1\n1\n1,0\n", "could be one number or two"),
        ("a;b\n900;1\n1.200;2\n1.100;3\n", "mark for thousands"),
        ('a,b\n900,1\n"1,200",2\n"1,100",3\n', "mark for thousands"),
        ("a;b\n0.5;1\n0,5;2\n", "has a decimal comma, but line 2 has a decimal point"),
        ("0.5\n" + headless(TWO), "1: expected 2 numbers"),
        (TWO + "9.9e37,1\n", "7: column 1: 9.9e.37 is too large"),
        (TWO + "3,\n", "7: column 2: expected a number"),
        (TWO + "3,4,5\n", "7: column 3 has a number here"),
        (TWO + "Total,3\n", "7: column 1: expected a number"),
        ("0.5,NaN\n0.25,NaN\n", "column 2: expected a number"),
        (",a\n0,0.5\n1,0.25\n2,1.0\n", "leave out the column of times or row numbers"),
        ("t (ns),a\n0,0.5\n2.5,0.25\n5,1.0\n", "leave out the column of times or row numbers"),
        ("0,1,2\n0.5,0.5,0.5\n0.25,1.0,0.0\n", "could be a header"),
    ],
    ids=range(16),
)
def test_a_doubtful_table_is_refused_with_the_cause(read, text, cause):
    with pytest.raises(echolux.InputError, match=cause):
        read(text)


def test_what_a_camera_lacks_is_not_blamed_on_its_table(tmp_path):
    (tmp_path / "light.csv").write_text("1\n0\n")
    (tmp_path / "mine.yaml").write_text("extends: deeptof\ncode: {type: waveforms, light: light.csv}")
    with pytest.raises(echolux.InputError, match=r"mine.yaml:2:1: code: the setting demodulation is missing"):
        echolux.Camera(tmp_path / "mine.yaml")
