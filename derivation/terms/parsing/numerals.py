"""Numbers as typed: thousands separators, decimal commas, exponents and percent."""

import re
from fractions import Fraction
from functools import lru_cache

from derivation.terms import nodes
from derivation.terms.nodes import GROUPED, PLAIN, Mul, Number, Pow, Term, look

MAX_DIGITS = 400

_TAIL = r"(?:[eE][-+−]?[0-9]+(?![0-9]*[_^]|\.[0-9]))?(?:%|(?:\s|\\[,;! ]|~)*\\%)?"
_THIN = r"\\[,; ]\s?|[\u2009\u202f\u00a0~'’]"
_POINT = r"(?:\.[0-9]+)"
IN_SCRIPT = re.compile(rf"[0-9]+{_POINT}?|{_POINT}")
WITH_POINT = re.compile(
    rf"(?:[1-9][0-9]{{0,2}}(?:(?:(?:\{{,\}}|,\\!\s?|,|{_THIN})[0-9]{{3}})+)(?![0-9]){_POINT}?"
    rf"|[0-9]+\{{,\}}[0-9]+|[0-9]*{_POINT}|[0-9]+){_TAIL}"
)
# 1,2,3 and 1,2,\ldots are lists even where the comma is a decimal mark.
WITH_COMMA = re.compile(
    rf"(?:(?<![0-9],)(?:[1-9][0-9]{{0,2}}(?:(?:\.|{_THIN})[0-9]{{3}})+|[0-9]+)(?:\{{,\}}|,(?:\\!)?)"
    rf"[0-9]++(?!,[0-9]|,\s*(?:\\[lc]?dots|\.\.\.))"
    rf"|[1-9][0-9]{{0,2}}(?:(?:\.[0-9]{{3}}){{2,}}|(?:(?:{_THIN})[0-9]{{3}})+)(?![0-9])"
    rf"|[0-9]*{_POINT}|[0-9]+){_TAIL}"
)
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+)?")


@lru_cache(maxsize=1024)
def numeral(text: str, decimal_comma: bool) -> Term | None:
    """The value of a number token, or None if it has too many digits."""
    if text.isdecimal() and len(text) < 3:
        return nodes.whole(int(text))
    percent = text.endswith("%")
    body = text.replace("−", "-").lower()
    body, _, power = re.sub(r"\\[,;! ]|[\s{}~'’%\\]", "", body).partition("e")
    if len(body) > MAX_DIGITS or len(power) > 4 or abs(int(power or 0)) > MAX_DIGITS:
        return None
    if not decimal_comma and _THOUSANDS.fullmatch(body):
        grouped, body = True, body.replace(",", "")
    elif decimal_comma and ("," in body or body.count(".") > 1):
        grouped, body = "." in body, body.replace(".", "").replace(",", ".")
    else:
        grouped = "," not in body and not (percent or power) and body != text
        body = body.replace(",", "." if body.count(",") == 1 and "." not in body else "")
    whole, _, decimals = body.partition(".")
    value = Fraction(int(whole + decimals), 10 ** len(decimals))
    mantissa = Number(value, len(decimals), look=GROUPED if grouped else PLAIN)
    return times_ten_to(mantissa, int(power or 0) - 2 * percent)


def times_ten_to(mantissa: Number, power: int) -> Term:
    if not power:
        return mantissa
    if power <= mantissa.places:
        value = mantissa.value * Fraction(10) ** power
        return Number(value, mantissa.places - power, look=mantissa.look)
    # 2.5e6 shows two digits, which the integer 2500000 would not say.
    return Mul((mantissa, Pow(Number(Fraction(10)), Number(Fraction(power)))), look("\\times"))
