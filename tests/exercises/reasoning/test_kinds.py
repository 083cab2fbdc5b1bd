"""Each kind of reasoning exercise, as a class gets it."""

import re
from functools import cache
from itertools import pairwise

import pytest
from msgspec.structs import replace

from derivation import check, sheet, verify
from derivation.documents import Comment, Equations, Items
from derivation.exercises import KINDS
from derivation.exercises.exercise import DIFFICULTIES, Request
from derivation.exercises.randomness import RandomSource
from derivation.exercises.reasoning import sources
from derivation.exercises.reasoning.slips import slips
from derivation.terms import Relation, latex

NAMES = [name for name, kind in KINDS.items() if kind.package == "reasoning"]


def request(number, difficulty):
    return Request(RandomSource(str(number), difficulty), difficulty)


@cache
def drawn(kind, difficulty="easy", count=12):
    return [KINDS[kind].make(request(number, difficulty)) for number in range(count)]


def last_display(blocks):
    display = [block for block in blocks if isinstance(block, Equations)][-1]
    return [line.formula for line in display.lines]


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_solutions_pass_the_check_and_sheets_hold_no_answers(difficulty, tmp_path):
    spec = tmp_path / "week.toml"
    spec.write_text(f'version = 1\ndifficulty = "{difficulty}"\nexercises = {NAMES!r}\n')
    sheet(spec, variants=3, to="md,tex,moodle,qti", out=tmp_path)
    report = check(tmp_path / "week" / "solutions")
    assert [s.text for s in report.steps if s.status in ("wrong", "unchecked")] == []
    assert len(report.files) == 6
    for file in report.files:  # The mark covers a whole display, and must hide no second slip.
        assert sum("wrong on purpose" in step.message for step in file.steps) <= 1
    for page in (tmp_path / "week" / "sheets").iterdir():
        text = page.read_text(encoding="utf-8")
        assert not re.search(r"purpose|Solution|is wrong\.|<span>|\\\$", text)


@pytest.mark.parametrize("kind", NAMES)
def test_students_get_different_questions_and_the_same_one_again(kind):
    questions = [repr(exercise.question) for exercise in drawn(kind)]
    assert len(set(questions)) >= 9
    assert repr(KINDS[kind].make(request(0, "easy")).question) == questions[0]


def test_exactly_the_named_line_is_wrong():
    """Judged afresh from what is printed, with none of the exercise's own contexts."""
    for exercise in drawn("find-error"):
        lines = last_display(exercise.question)
        if lines[0].right == lines[1].left:
            statuses = [verify(line).status for line in lines]
        else:
            pairs = pairwise(lines)
            statuses = ["proved", *(verify(line, [before]).status for before, line in pairs)]
        at = exercise.answers[0].correct
        assert statuses == ["proved"] * at + ["wrong"] + ["proved"] * (len(lines) - at - 1)
        assert lines[-1] != last_display(exercise.solution)[-1]
        assert Comment("derivation: wrong-on-purpose") in exercise.question
    assert len({exercise.data["slip"] for exercise in drawn("find-error")}) >= 4


def test_the_letters_put_the_lines_in_the_order_of_the_solution():
    for exercise in drawn("order-steps"):
        (listed,) = (block for block in exercise.question if isinstance(block, Items))
        shown = [repr(item) for item in listed.items]
        letters = exercise.answers[0].letters
        lines = last_display(exercise.solution)
        wanted = [line.right for line in lines] if len(lines) == len(letters) else lines[1:]
        assert len(set(shown)) == len(letters) and list(letters) != sorted(letters)
        for letter, line in zip(letters, wanted, strict=True):
            assert repr(line) in shown[ord(letter) - ord("A")]


def test_only_the_right_option_fills_the_gap():
    for exercise in drawn("fill-gap"):
        (choice,) = exercise.answers
        before = last_display(exercise.solution)[int(exercise.data["missing"]) - 2]
        statuses = [
            verify(option, [before]).status
            if isinstance(option, Relation)
            else verify(replace(before, right=option)).status
            for option in choice.options
        ]
        assert statuses.pop(choice.correct) == "proved"
        assert set(statuses) == {"wrong"} and len(choice.feedback) == len(statuses)


def test_the_estimator_minimises_the_loss():
    for exercise in drawn("derive-estimator", count=4):
        estimator = exercise.answers[0].result
        slope = rf"\frac{{d}}{{d {latex(estimator.left)}}} {exercise.data['loss']} = 0"
        assert verify(slope, [estimator]).status == "proved"


def test_every_part_that_is_drawn_on_is_a_chain():
    named = [(topic, part) for listed in sources.THEOREMS.values() for topic, part in listed]
    named += [("properties", part) for part in sources.PROPERTIES]
    found = [sources.parts_of(topic, "mb")[part] for topic, part in named]
    for steps in found + [sources.matrix_parts()[part] for part in sources.MATRIX_RESULTS]:
        assert [step.kind for step in steps] == ["claim"] + ["chain"] * max(1, len(steps) - 1)


@pytest.mark.parametrize(
    ("part", "slip"), [("variance", "one-side"), ("ordinary loss", "order-kept")]
)
def test_slips_with_matrices(part, slip):
    steps = sources.matrix_parts()[part][:2]
    assert slip in {found.name for found in slips(steps, RandomSource("1"))}
