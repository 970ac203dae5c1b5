"""One field of a form. Numbers and dates are typed as people write them, and the field says how it read them."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from nicegui import ui

from cashops.core.errors import Problem, Refused
from cashops.web import formatting, messages, typed
from cashops.web.declarations import FieldKind, Options

_EXAMPLES = {"amount": "250,000.50 or (2,500)", "share": "5%", "date": "31 Jan 2026", "month": "Jan 2026"}
_READ_AS_NUMBERS = {"amount": typed.amount, "number": typed.number, "share": typed.share}
_MOST_OPTIONS_UNSEARCHED = 8


@dataclass(frozen=True)
class Field:
    name: str
    kind: FieldKind = "text"
    # A number or date may be one, or be as the API writes it.
    value: object = None
    options: Options = ()
    # Whether something other than the options may be typed.
    is_open: bool = False
    label: str = ""
    hint: str = ""

    @property
    def title(self) -> str:
        return self.label or formatting.title(self.name)

    @property
    def _labels(self) -> dict[str, str]:
        if isinstance(self.options, Mapping):
            return dict(self.options)
        return {each: each for each in self.options}

    def _as_shown(self, value: object) -> str:
        if isinstance(value, bool):
            return formatting.cell(self.name, value)
        text = "" if value is None else str(value)
        if text in self._labels:
            return self._labels[text]
        with suppress(ValueError, ArithmeticError):  # what is faulty in a file is shown as it is
            if self.kind == "amount":
                whole, _, decimals = formatting.amount(Decimal(text)).rpartition(".")
                return f"{whole}.{decimals[:3]}{'0' * (len(decimals.rstrip(')')) == 3)}{decimals[3:]}"
            if self.kind == "share":
                return f"{(Decimal(text) * 100).normalize():f}%"
            if self.kind == "number":
                return f"{Decimal(text).normalize():f}"
            if self.kind == "date":
                return formatting.day(date.fromisoformat(text))
            if self.kind == "month":
                return formatting.month(date.fromisoformat(f"{text[:7]}-01"))
        return text

    @property
    def shown(self) -> str:
        return ", ".join(map(self._as_shown, self.value if isinstance(self.value, list) else [self.value]))

    def _select(self) -> ui.select:
        given = self.value if isinstance(self.value, list) else [self.value] if self.value else []
        labels = self._labels | {each: each for each in given if each not in self._labels}
        is_several = self.kind == "several"
        made = ui.select(
            labels if isinstance(self.options, Mapping) else list(labels),
            label=self.title,
            value=given if is_several else self.value or None,
            multiple=is_several,
            with_input=self.is_open or len(labels) > _MOST_OPTIONS_UNSEARCHED,
            new_value_mode="add-unique" if self.is_open else None,
            key_generator=lambda text: text,
        ).props("options-dense use-chips" if is_several else "options-dense clearable")
        if self.is_open:  # or text that was typed and not entered would be dropped without a word
            typing = {"text": ""}
            made.on("input-value", lambda event: typing.update(text=str(event.args or "").strip()))
            made.on_value_change(lambda: typing.update(text=""))
            made.on("blur", lambda: _take_typed(made, typing["text"]), [])
        return made

    def control(self) -> Any:
        made: ui.select | ui.input | ui.textarea
        if self.kind == "flag":
            return ui.checkbox(f"{self.title}. {self.hint}" if self.hint else self.title, value=bool(self.value))
        if self.options or self.is_open:
            made = self._select()
        elif self.kind in ("code", "lines"):
            made = ui.textarea(self.title, value=self.shown).props("autogrow")
            made.props("spellcheck=false" * (self.kind == "code")).classes(self.kind)
        else:
            made = ui.input(
                self.title,
                value=self.shown,
                placeholder=f"Like {_EXAMPLES[self.kind]}" if self.kind in _EXAMPLES else None,
            )
            made.props["type"] = "password" if self.kind == "password" else "text"
            if self.kind in _EXAMPLES:
                made.on_value_change(lambda: self._echo(made))
        made.props.update({"hide-bottom-space": self.kind not in _EXAMPLES, "hint": messages.plain(self.hint) or None})
        return made.props("outlined dense stack-label")

    def _echo(self, control: Any) -> None:
        control.props["hint"] = messages.plain(self.hint) or None
        with suppress(Refused):
            if (read := self.read(control)) is not None and self._as_shown(read) != control.value.strip():
                control.props["hint"] = f"Read as {self._as_shown(read)}."

    def _parsed(self, text: str) -> str:
        if self.kind in _READ_AS_NUMBERS:
            return f"{_READ_AS_NUMBERS[self.kind](text):f}"
        order = typed.date_order(ui.context.client.request.headers.get("accept-language", ""))
        day = typed.day(text, order, is_month=self.kind == "month")
        return f"{day:%Y-%m}" if self.kind == "month" else day.isoformat()

    def read(self, control: Any) -> Any:
        """A number or date comes as the API takes it. Blank is None."""
        value = control.value
        if isinstance(value, str) and not value.strip():
            return None
        if self.options or value is None or self.kind not in (*_READ_AS_NUMBERS, "date", "month"):
            return value
        try:
            return self._parsed(value)
        except ValueError as error:
            raise Refused(Problem(str(error), self.title, value=value.strip())) from None

    def differs(self, control: Any) -> bool:
        """Whether a person has changed it."""
        at_first = self.shown if isinstance(control, ui.input | ui.textarea) else self.value
        return bool((control.value or None) != (at_first or None))


def _take_typed(select: ui.select, text: str) -> None:
    labels = select.options if isinstance(select.options, dict) else {each: each for each in select.options}
    if text:
        value = next((value for value, label in labels.items() if str(label).lower() == text.lower()), text)
        labels = {value: value} | labels
        chosen = list(dict.fromkeys([*select.value, value])) if select.multiple else value
        select.set_options(labels if isinstance(select.options, dict) else list(labels), value=chosen)
