"""A property that is worked out once."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

_Value = TypeVar("_Value")


class lazy(Generic[_Value]):
    """As functools.cached_property, whose lock in Python 3.11 costs more than most values do."""

    def __init__(self, compute: Callable[[Any], _Value]) -> None:
        self._compute, self._name, self.__doc__ = compute, compute.__name__, compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> _Value:
        if instance is None:
            raise AttributeError(self._name)
        value = instance.__dict__[self._name] = self._compute(instance)
        return value
