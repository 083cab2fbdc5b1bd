r"""Fitted lines such as \hat{y} = 150 + 0.14x, and predictions from them."""

import re
from fractions import Fraction
from itertools import islice

from derivation.checker.numbers.agreement import Whole, prints
from derivation.checker.numbers.amounts import Amount, entries, is_typo, places, show
from derivation.checker.numbers.conventions import INTERCEPT, SLOPE, usual_role
from derivation.checker.numbers.forms import (
    X,
    bare,
    columns_in,
    has_decimals,
    is_numeral,
    numbers_in,
)
from derivation.checker.numbers.memory import RECENT, Memory
from derivation.checker.numbers.surroundings import Surroundings
from derivation.checker.numbers.worlds import Setting, plain_value, worlds
from derivation.checker.phrases import Phrases
from derivation.checker.steps import Finding
from derivation.terms import Add, Call, Div, Mul, Neg, Number, Symbol, Term, latex, number
from derivation.terms.tree import substitute, walk

_Fit = tuple[list[Fraction], list[Fraction]]  # What the intercept and the slope may be.
_A = Symbol("a")
_CLAUSE = 20  # Letters.
_MOVED = Phrases("from|by|next|after|more|less|doubl|halv|[di][en]creas")
_NEGATIVE = re.compile(r"(?:[-−]|minus )([0-9]{1,30}(?:\.[0-9]{1,30})?)")
_THE_FIT = Phrases("fit|regress|least|best|final|estimated|our|result")


def is_response(name: Term) -> bool:
    if type(name) is Call:
        return is_response(name.function)
    return type(name) is Symbol and (name.name in ("y", "Y") or is_hatted_word(name))


def is_hatted_word(name: Symbol) -> bool:
    return name.accents == ("hat",) and len(name.name) > 1 and not name.name.startswith("\\")


def fitted_line(name: Term, line: Term, memory: Memory, around: Surroundings) -> Finding | None:
    """Compare `name = line` with the data, if it is a line with numbers for coefficients."""
    if not is_response(name) or len(variables := columns_in(line)) != 1 or not numbers_in(line):
        return None
    coefficients = _coefficients(bare(line), variables[0])
    if coefficients is None:
        hatted = isinstance(name, Symbol) and name.accents
        return Finding("assumed", "a given model") if hatted and has_decimals(line) else None
    fit = _fit(memory)
    if finding := _misquoted(coefficients, fit, memory, around):
        return finding
    agree = _agreement(coefficients, fit, memory)
    if all(agree):
        if memory.data:
            memory.data.line_stated = True
        return Finding("computed", "its coefficients are those of the fit")
    if not all(fit) or memory.data is None:
        given = has_decimals(line) or bool(getattr(name, "accents", ()))
        return Finding("assumed", "a given line") if given else None
    intercept, slope = (true[0] for true in fit)
    truth = f"the least-squares line of the table has slope {show(slope)} and intercept "
    truth += show(intercept)
    worked_out = all(set(true) & set(_results(memory)) for true in fit)
    meant = not memory.data.line_stated or _THE_FIT.occur_in(around.before)
    if any(agree) and worked_out and meant and not memory.turned and not memory.data.doubted:
        wrong = agree.index(False)
        shown = plain_value(coefficients[wrong])
        is_at_hand = around.display and memory.data.topic == memory.topic
        if is_at_hand or (isinstance(shown, Fraction) and is_typo(shown, fit[wrong][0])):
            return Finding("wrong", truth)
    return Finding("assumed", f"a given line, perhaps for other data: {truth}")


def _misquoted(
    coefficients: tuple[Term, Term], usual: _Fit, memory: Memory, around: Surroundings
) -> Finding | None:
    """The intercept and slope just worked out have changed places, or one is mistyped."""
    found: dict[Term | None, tuple[Amount, ...]] = {}
    letter_a: tuple[Amount, ...] = ()
    for name in islice(reversed(memory.stated), RECENT):
        stated = memory.stated[name]
        if stated.result and stated.topic == memory.topic:
            found.setdefault(memory.roles.get(name) or usual_role(name), stated.values)
            if name == _A:
                letter_a = stated.values
    if letter_a and INTERCEPT in found and SLOPE not in found:
        # Either of a and b may be the slope, so go by where the line puts them.
        letter_b = found[INTERCEPT]
        a_first = _shows(coefficients[0], entries(letter_a[0])[0])
        a_first |= _shows(coefficients[1], entries(letter_b[0])[0])
        found[INTERCEPT], found[SLOPE] = (letter_a, letter_b) if a_first else (letter_b, letter_a)
    announced = _THE_FIT.occur_in(around.before) or (around.display and not around.before.strip())
    if SLOPE not in found or INTERCEPT not in found or not announced:
        return None
    fit = [entries(found[name][0])[0] for name in (INTERCEPT, SLOPE)]
    right = [
        any(_shows(term, entries(value)[0]) for value in (*found[name], *values))
        for term, name, values in zip(coefficients, (INTERCEPT, SLOPE), usual, strict=True)
    ]
    exchanged = not any(right) and all(map(_shows, coefficients, fit[::-1]))
    typed = [entries(plain_value(term) or Fraction(0))[0] for term in coefficients]
    if exchanged or (sum(right) == 1 and is_typo(typed[right[0]], fit[right[0]])):
        intercept, slope = map(show, fit)
        return Finding(
            "wrong", f"the intercept found above is {intercept} and the slope is {slope}"
        )
    return None


def note_roles(name: Term, model: Term, memory: Memory) -> None:
    """Learn from y = a + b x which letter is the slope. A letter used for both has no role."""
    if not (is_response(name) and isinstance(model, Add) and len(model.terms) == 2):
        return
    parts = tuple(map(bare, model.terms))
    for constant, product in (parts, parts[::-1]):
        if isinstance(product, Mul) and product.factors[1:] == (X,):
            for letter, role in ((constant, INTERCEPT), (product.factors[0], SLOPE)):
                if isinstance(letter, Symbol) and memory.roles.setdefault(letter, role) != role:
                    memory.roles[letter] = letter


def swapped(name: Term, shown: Term, memory: Memory) -> Finding | None:
    """The model's slope is given the value of the intercept, or the other way round."""
    role = memory.roles.get(name)
    if role not in (SLOPE, INTERCEPT) or not isinstance(role, Symbol):
        return None
    if is_numeral(shown) and not has_decimals(shown):
        return None
    other = INTERCEPT if role == SLOPE else SLOPE
    theirs = _usual(other, memory)
    if not theirs or theirs[0].denominator == 1 or abs(theirs[0]) in memory.spoiled:
        return None
    if not _shows(shown, theirs[0]) or not (own := _usual(role, memory)):
        return None
    memory.spoiled |= {abs(own[0]), abs(theirs[0])}
    return Finding(
        "wrong",
        f"in the model this is the {role.name}, which is {show(own[0])} for these data; "
        f"{show(theirs[0])} is the {other.name}",
    )


def prediction(name: Term, numbers: Term, memory: Memory, around: Surroundings) -> Finding | None:
    """Judge `name = numbers` as the name's formula at some x."""
    if not isinstance(name, Symbol) or not is_response(name) or is_numeral(numbers):
        return None
    inputs = _inputs(numbers, around)
    if len(inputs) > 16:
        return None
    shown = plain_value(numbers)
    definitions = memory.definitions.get(Symbol(name.name, accents=name.accents), [])
    for definition in definitions:
        variable = _variable(definition.body)
        for value in inputs if variable in columns_in(definition.body) else ():
            found = worlds(definition.body, Setting(memory, bound={variable: value}), 6)
            if any(world.result == shown for world in found):
                return _at_input(variable, value, numbers, memory, around)
    if (put_in := _input_of_fit(numbers, memory)) is not None:
        return _at_input(X, put_in, numbers, memory, around)
    if not definitions:
        return None
    latest = definitions[0]
    coefficients = _coefficients(bare(latest.body), _variable(latest.body))
    if coefficients is None or latest.topic != memory.topic or not isinstance(numbers, Add):
        return None
    typed = [number.value for number in numbers_in(numbers)]
    meant = [abs(v) for v in map(plain_value, coefficients) if isinstance(v, Fraction)]
    missing = [value for value in meant if value not in typed]
    if len(typed) != 3 or len(missing) > 1:
        return None
    fix = None
    for value in missing:
        rounded = [value, *memory.unrounded.get(value, ())]
        if any(prints(v, n) for v in rounded for n in numbers_in(numbers)):
            return None
        slips = [n for n in numbers_in(numbers) if is_typo(n.value, value)]
        if not (slips := [n for n in slips if places(n.value) == places(value)]):
            return None
        fix = latex(substitute(numbers, {slips[0]: number(value)}))
    intercept, slope = (show(plain_value(term) or Fraction(0)) for term in coefficients)
    return Finding("wrong", f"the line above has intercept {intercept} and slope {slope}", fix)


def _variable(formula: Term) -> Term:
    names = columns_in(formula)
    return names[0] if len(names) == 1 else X


def _inputs(numbers: Term, around: Surroundings) -> list[Fraction]:
    """The numbers that may stand for x. A negative one is written so, here or just before."""
    sizes = sorted({number.value for number in numbers_in(numbers)})
    signed = {plain_value(node) for node in walk(numbers) if isinstance(node, Neg)}
    said = {Fraction(digits) for digits in _NEGATIVE.findall(around.earlier)}
    return [*sizes, *(-size for size in sizes if -size in signed or size in said)]


def _at_input(
    variable: Term, value: Fraction, numbers: Term, memory: Memory, around: Surroundings
) -> Finding:
    """The formula was worked out at `value`. Is that the input that its own sentence names?"""
    stated = None if variable in memory.spent else memory.stated.get(variable)
    memory.spent.add(variable)
    reach = 0 if _MOVED.occur_in(around.before) else sum(map(str.isalpha, around.before))
    if stated and memory.words - stated.words < min(_CLAUSE, reach):
        meant = entries(stated.values[0])[0]
        rescaled = value and any(meant / value == Fraction(10) ** k for k in range(-9, 10))
        inputs = [value, *_inputs(numbers, around)]
        if meant not in inputs and not rescaled and not prints(meant, number(value), Whole.ROUNDED):
            message = f"this puts in {show(value)}, but {latex(variable)} = {show(meant)} was given"
            if 1800 < meant < 2200:  # A year may have been coded as a count.
                return Finding("unchecked", message)
            typed = [n for n in numbers_in(numbers) if n.value == value]
            mended = substitute(numbers, {typed[0]: number(meant)}) if len(typed) == 1 else None
            return Finding("wrong", message, latex(mended) if mended else None)
    return Finding("computed", f"the prediction at {latex(variable)} = {show(value)}")


def _input_of_fit(numbers: Term, memory: Memory) -> Fraction | None:
    """The x for which they are the intercept plus the slope times x."""
    if not isinstance(numbers, Add) or len(numbers.terms) != 2:
        return None
    for constant, product in (numbers.terms, numbers.terms[::-1]):
        size = product.body if isinstance(product, Neg) else product
        if isinstance(size, Mul) and len(size.factors) == 2:
            slope = size.factors[0] if size is product else Neg(size.factors[0])
            if all(_agreement((constant, slope), _fit(memory), memory)):
                return entries(plain_value(size.factors[1]) or Fraction(0))[0]
    return None


def _agreement(coefficients: tuple[Term, Term], fit: _Fit, memory: Memory) -> list[bool]:
    """Whether the intercept and the slope are those of the data, or results found above."""
    results = _results(memory)
    return [
        any(_shows(term, value) for value in (*results, *values))
        for term, values in zip(coefficients, fit, strict=True)
    ]


def _results(memory: Memory) -> list[Fraction]:
    found = (value for stated in memory.recent() if stated.result for value in stated.values)
    return [value for value in found if isinstance(value, Fraction)]


def _fit(memory: Memory) -> _Fit:
    return _usual(INTERCEPT, memory), _usual(SLOPE, memory)


def _usual(name: Symbol, memory: Memory) -> list[Fraction]:
    """The exact coefficient, then what the document's rounding and slips make of it."""
    found = list(worlds(name, Setting(memory), 4))
    ordered = [world.result for world in (*found[1:2], *found)]
    return [value for value in dict.fromkeys(ordered) if isinstance(value, Fraction)]


def _shows(term: Term, value: Fraction) -> bool:
    return (
        plain_value(term) == value
        or prints(value, term, Whole(_is_nearly_whole(value))) is not None
    )


def _is_nearly_whole(value: Fraction) -> bool:
    return abs(value - round(value)) * 20 <= abs(value)


def _coefficients(line: Term, variable: Term) -> tuple[Term, Term] | None:
    """The intercept and slope as printed."""
    parts = line.terms if isinstance(line, Add) else (line,)
    constants = [part for part in parts if variable not in walk(part)]
    slopes = [_factor(part, variable) for part in parts if variable in walk(part)]
    if len(constants) != 1 or len(slopes) != 1 or slopes[0] is None:
        return None
    return constants[0], slopes[0]


def _factor(term: Term, variable: Term) -> Term | None:
    match term:
        case Neg(body):
            inner = _factor(body, variable)
            return inner and Neg(inner)
        case Mul((factor, last)) if last == variable and (
            is_numeral(factor) or isinstance(factor, Div)
        ):
            return None if variable in walk(factor) else factor
    return Number(Fraction(1)) if term == variable else None
