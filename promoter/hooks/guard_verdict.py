"""What Claude and the user are told when guards object to a call."""

from __future__ import annotations

from promoter.hosts.claude_code.refusals import OUR_DENIAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# What a guard does about a call. The first that applies to any guard decides.
FORBID, SEND_BACK, REMIND, ASK = range(4)
_NO_DETOUR = "Do not reach the same effect by another command or tool."
_REASONS = {
    FORBID: f"{OUR_DENIAL}, because it breaks a rule that the user enforces:\n{{rules}}\n"
    f"Follow the rule, and do what it says instead. {_NO_DETOUR} "
    "If the task cannot be done within the rule, stop and tell the user.",
    SEND_BACK: f"{OUR_DENIAL}, because a rule of the user's asks for a step before it:\n{{rules}}\n"
    f"Do that, and then make this call again. A run that fails does not count. {_NO_DETOUR} "
    "If the step cannot be done, stop and tell the user.",
    REMIND: f"{OUR_DENIAL} yet, so that you see this rule of the user's first:\n{{rules}}\n"
    "If the call keeps to the rule, make it again and it will run. Otherwise follow the rule.",
    ASK: "promote-memory: you wanted to be asked about this call, because of your rule:\n{rules}",
}
_STILL_MISSING = "promote-memory: Claude has not taken a step that your rule asks for:\n{rules}"
_NOT_AGREED = f"""
This call was not run, because {{why}}. {_NO_DETOUR} Stop and tell the user, who can run it \
themselves."""
_RULE_SHOWN = 80
_DOINGS = {"needs": "run", "needs_edit": "edit", "needs_tool": "call the tool"}
_DEEDS = {FORBID: "denied", SEND_BACK: "denied", REMIND: "held back", ASK: "asks about"}


class Objection:
    """`missing` has the key and the choices of each need that is not met."""

    def __init__(
        self, lesson_id: str, rule: str, response: int, missing: Sequence[tuple[str, list[str]]]
    ) -> None:
        self.lesson_id, self.response, self.is_asked_instead = lesson_id, response, False
        steps = (f"{_DOINGS[key]} `{'` or `'.join(choices)}`" for key, choices in missing)
        self.rule = rule
        self.line = f"- {rule}" + f"\n  First {', and '.join(steps)}." * bool(missing)

    def ask_instead(self) -> None:
        """In place of one more denial for want of a step."""
        self.response, self.is_asked_instead = ASK, True


class Verdict:
    """One guard that denies outweighs any that ask. `reason` never says how to turn one off."""

    def __init__(self, objections: list[Objection]) -> None:
        self._response = min(one.response for one in objections)
        self.asks = self._response == ASK
        # A forbidden call is not to be made again, so steps and reminders are no use with it.
        told = (SEND_BACK, REMIND) if self._response == SEND_BACK else (self._response,)
        self.deciding = [one for one in objections if one.response in told]
        self.lesson_ids = [one.lesson_id for one in self.deciding]
        lacks_a_step = any(one.is_asked_instead for one in self.deciding)
        reason = _STILL_MISSING if lacks_a_step else _REASONS[self._response]
        self.reason = reason.format(rules="\n".join(one.line for one in self.deciding))

    def as_denial(self, why: str) -> str:
        """What the model is told when a question gets no yes."""
        return self.reason + _NOT_AGREED.format(why=why) * self.asks

    def for_the_user(self, program: str) -> str:
        """`program` is how the user runs us in their agent."""
        what = "denied" if self._response == ASK and not self.asks else _DEEDS[self._response]
        commands = ", ".join(f"{program} guard {one} --off" for one in self.lesson_ids)
        rule = self.deciding[0].rule
        rule = rule if len(rule) <= _RULE_SHOWN else f"{rule[:_RULE_SHOWN]}…"
        return f'promote-memory: the guard of "{rule}" {what} this call. To turn it off: {commands}'
