"""The operator's own arguments for an agent."""

from collections.abc import Callable, Sequence


class AgentArguments:
    """The words of --agent-args, grouped into flags with the values that follow them."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self._groups: list[list[str]] = []
        for word in words:
            if word.startswith("-") or not self._groups:
                self._groups.append([])
            self._groups[-1].append(word)

    def values(self, *flags: str) -> list[str]:
        """Everything that is given to any of these flags."""
        return [value for flag, values in map(_parse, self._groups) if flag in flags for value in values]

    def last(self, *flags: str) -> str | None:
        return next(reversed(self.values(*flags)), None)

    def has(self, *flags: str) -> bool:
        return any(flag in flags for flag, _ in map(_parse, self._groups))

    def without(self, is_unwanted: Callable[[str, list[str]], bool]) -> "AgentArguments":
        """`is_unwanted` is given each flag and its values."""
        return AgentArguments([word for group in self._groups if not is_unwanted(*_parse(group)) for word in group])


def _parse(group: list[str]) -> tuple[str, list[str]]:
    flag, has_value, attached = group[0].partition("=")
    return flag, [attached, *group[1:]] if has_value else group[1:]
