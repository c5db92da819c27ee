"""A teacher's lesson: reading it, its mistakes, and the checker."""

import os
from html.parser import HTMLParser

import pytest
from PIL import Image

from fuzzyviz.cli import main
from fuzzyviz.course.article import article_data
from fuzzyviz.course.catalog import load_course
from fuzzyviz.course.checking import false_claims
from fuzzyviz.course.files.reading import read_lesson
from fuzzyviz.course.lesson import Cue, Mistake
from fuzzyviz.course.measures import MEASURES
from fuzzyviz.course.shows import PARTS
from fuzzyviz.course.site.runs import packed_runs
from fuzzyviz.course.site.thumbnails import thumbnail

CHECK, PHRASE, CONTROL = "check: ari < 0.9", "(?method=gk)", "method: [fcm, gk]"


def test_the_manuals_example_is_read_and_holds(write, capsys):
    lesson = read_lesson(write())
    assert (lesson.name, lesson.title, lesson.question.right) == ("two-bars", "Two bars", 1)
    assert lesson.cues == (Cue({"method": "gk"}),) and lesson.experiment.values()["c"] == 2
    assert "<math>" in lesson.introduction and "clips" not in lesson.introduction and "clips" in lesson.answer
    assert main(["check", str(lesson.path.parent)]) == 0
    assert "1 lesson with 2 claims" in capsys.readouterr().out


@pytest.mark.parametrize(("evidence", "step"), [("row: 3", "end"), ("row: 3, method: gk", None)])
def test_another_point_of_a_finished_run_is_not_replayed(write, evidence, step):
    path = write(
        "init: random", "init: random, step: end", "right: no", f"right: no\n  evidence: {{{evidence}}}"
    )
    assert read_lesson(path).question.evidence.step == step


def test_a_caption_is_one_line_or_parts_for_known_occasions(write):
    def caption(text):
        return read_lesson(write("controls:", f"caption: {text}\ncontrols:")).caption

    assert caption("Bars.") == {"always": "Bars."}
    assert caption("{after_guess: '*Now*'}") == {"after_guess": "<em>Now</em>"}
    with pytest.raises(Mistake, match=r"line 4: .*with_centres"):
        caption("{with_centers: Rings.}")


def test_a_file_as_windows_saves_it_reads_the_same(write):
    path = write()
    before = read_lesson(path)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert (read_lesson(path).answer, read_lesson(path).claims) == (before.answer, before.claims)
    path.write_bytes(path.read_bytes().replace(b"Will FCM", "Wird FCM ü".encode("cp1252")))
    with pytest.raises(Mistake, match=r"line 7: .*UTF-8"):
        read_lesson(path)


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("---\ntitle", "title", 1, "begins with its header"),
        ("title: Two bars", "titel: Two bars", 2, 'Did you mean "title"'),
        ("title: Two bars", "title: Bars: two", 2, "quotation marks"),
        ("title: Two bars", "title:", 2, "missing"),
        ("title: Two bars", "title: Two\x00bars", 2, "control character"),
        ("title: Two bars", "title: " + "[" * 2000, 2, "nested too deeply"),
        ("controls:", "title: Again\ncontrols:", 4, "twice"),
        ("init: random", "init: lucky", 3, "init must be one of"),
        ("init: random", "m: 0.5", 3, "from 1 to 5"),
        ("init: random", "m: 1", 3, "Only FCM"),
        ("init: random", "y: 2", 3, "columns of the data"),
        ("init: random", "row: 301", 3, "no point in row 301"),
        ("init: random", "step: last", 3, "step must be"),
        ("bars.csv", "bar.csv", 3, "no file"),
        ("bars.csv", "two-barz", 3, "no data called"),
        ("bars.csv", "Two bars.md", 3, ""),
        (CONTROL, "method: [gk, gg]", 5, "does not offer"),
        (CONTROL, "method: [fcm, gk", 5, "cannot be read"),
        (CONTROL, "method: fcm", 5, "at least two"),
        (CONTROL, "\tmethod: [fcm, gk]", 5, "Indent with spaces"),
        (CONTROL, f"seed: {list(range(201))}", 5, "limit is 200"),
        ("controls:", "show: [heatmaps]\ncontrols:", 4, 'Did you mean "heatmap"'),
        ("controls:", "chart: {over: method, of: ari}\ncontrols:", 4, "no slider"),
        ("right: no", "right: never", 9, "not among the guesses"),
        ("  right: no\n", "", 7, '"right" is missing'),
        ("right: no", "right: no\n  evidence: {c: 3}", 10, "no control of this lesson"),
        (CHECK, "check: arri < 0.9", 11, 'Did you mean "ari"'),
        (CHECK, "check: __import__('os').getpid() > 0", 11, "is no check"),
        (CHECK, "check: ari = 0.75", 11, "do not have that number"),
        (CHECK, "check: ari falls with c", 11, "no control"),
        ("says: FCM clips", "says: FCM trims", 11, "does not say"),
        (r"\lVert", r"\lvvert", 14, "cannot be typeset"),
        ("## Answer", "## Solution", 18, "answer is missing"),
        (PHRASE, "(?method=gg)", 18, "no value of the control method"),
        ("bars. [Now choose GK]" + PHRASE, "bars.\nAnd\n[so](?metod=gk)", 20, 'Did you mean "method"'),
        (PHRASE, "(javascript:alert(1))", 18, "cannot lead to"),
        (PHRASE, "(data:text/html,x)", 18, "cannot lead to"),
        ("[Now choose GK]" + PHRASE, "![](https://example.org/a.png)", 18, "not beside the lesson"),
    ],
)
def test_a_mistake_is_a_sentence_with_its_file_and_line(write, old, new, line, words):
    path = write(old, new)
    with pytest.raises(Mistake) as caught:
        read_lesson(path)
    assert str(caught.value).startswith(f"{path}, line {line}: ") and words in str(caught.value)


def test_only_files_beside_the_lesson_are_read(write, tmp_path):
    (outside := tmp_path / "outside.csv").write_bytes((tmp_path / "mine" / "bars.csv").read_bytes())
    (tmp_path / "mine" / "link.csv").symlink_to(outside)
    for name in ("../outside.csv", str(outside)[-100:], "link.csv"):
        with pytest.raises(Mistake, match="not beside the lesson"):
            read_lesson(write("bars.csv", name))


def test_a_lessons_text_stays_text(write, tmp_path):
    class Tags(HTMLParser):
        def handle_starttag(self, tag, attributes):
            seen.update([tag, *dict(attributes)])

    seen, markup, made = set(), "<script>x</script><u onclick=x>{{ 7*7 }}", tmp_path / "made"
    path = write(
        *("title: Two bars", f"title: !!python/object/apply:os.mkdir '{made}'\ncaption: '{markup}'"),
        *("Will FCM keep each bar whole?", f"'{markup}'", "FCM measures", f"{markup}\n\n$a<u>b$"),
    )
    (path.parent / "other.md").write_text(path.read_text().replace("title: !!", f"title: '{markup}'\n#"))
    course = load_course(path.parent)
    html = article_data(course, course.lessons["two-bars"], str)["html"]
    Tags().feed(html)
    assert not seen & {"script", "u", "onclick"} and not made.exists() and "{{ 7*7 }}" in html


def test_a_picture_beside_the_lesson_is_carried_in_its_text(write):
    path = write("FCM measures", "![A sketch](my%20sketch.png) FCM measures")
    Image.new("RGB", (8, 8), "red").save(path.parent / "my sketch.png")
    assert '<img src="data:image/webp;base64,' in read_lesson(path).introduction


@pytest.mark.parametrize(
    ("check", "words"),
    [
        ("check: ari > 0.9", "not above 0.9"),
        ("check: smallest = 150", "not 150"),
        ("with: {method: every}, check: ari < 0.9", "with method = gk, ari is"),
        ("with: {step: 0}, check: ari > 0.2", "not above 0.2"),
        ("check: objective lowest at c = 2", "lowest at c = 3, not 2"),
        ("check: objective rises with c", "does not rise from c = 2 to 3"),
        ("check: prior < 2", "prior is nan"),
        ("check: membership > 0", "cannot be checked"),
    ],
)
def test_a_false_claim_is_found(write, check, words):
    (mistake,) = false_claims(read_lesson(write(CHECK, check, CONTROL, f"{CONTROL}\n  c: [2, 3]")))
    assert 'line 12: The claim "FCM clips the bars"' in str(mistake) and words in str(mistake)


def test_the_command_tells_of_every_lessons_mistake(write, capsys):
    write(CHECK, "check: ari > 0.9", name="false.md")
    write(PHRASE, "(shapes.md)", name="link.md")
    write(name="9.md")
    folder = write(name="shape.md").parent
    for name in ("README.md", "._false.md"):
        (folder / name).write_text("No lesson.")
    assert main(["check", str(folder)]) == 2
    lines = [
        line.removeprefix(f"fuzzyviz: {folder}{os.sep}") for line in capsys.readouterr().err.splitlines()
    ]
    places = [line.partition(":")[0] for line in lines]
    assert places == ["9.md, line 1", "link.md, line 18", "shape.md, line 1", "false.md, line 11"]
    assert main(["--lessons", str(folder), "--no-browser"]) == 2
    assert main(["--lessons", str(folder / "none")]) == 2 and "no folder" in capsys.readouterr().err


def test_an_edited_lesson_is_read_again(write):
    path = write()
    assert list(load_course(path.parent).lessons)[-1] == "two-bars"
    os.utime(write("Two bars", "Bars"), ns=(1, 1))
    assert load_course(path.parent).teachers[0].title == "Bars"


@pytest.mark.parametrize(
    "table", ["a\n1\n2\n8\n9\n", "a,b,c\n1,2,\n2,,1\n8,9,7\n9,8,8\n1,1,2\n8,8,9\n", None]
)
def test_every_part_and_measure_can_be_shown_of_any_data(write, table):
    everything = f"show: [{', '.join(set(PARTS) - {'matrix'})}]\nreadings: [{', '.join(MEASURES)}]"
    chart = "chart: {over: c, of: [critical_m, ari, membership]}"
    name = "odd.csv" if table else "odd.png"
    path = write("bars.csv", f"{name}, c: 2", "controls:", f"{everything}\n{chart}\ncontrols:\n  c: [2, 3]")
    if table:
        (path.parent / name).write_text(table)
    else:
        Image.linear_gradient("L").resize((6, 9)).save(path.parent / name)
    lesson = read_lesson(path)
    assert [key for key, _ in packed_runs(lesson)] == ["2&fcm", "2&gk", "3&fcm", "3&gk"]
    assert thumbnail(lesson).startswith("data:image/webp")
