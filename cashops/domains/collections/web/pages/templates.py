"""The wording of notices, in each language."""

from cashops.core.errors import Refused
from cashops.domains.collections.outbox import notice_templates
from cashops.domains.collections.web.endpoints import collections
from cashops.web.rules import editing
from cashops.web.rules import endpoints as rules
from cashops.web.widgets import forms, parts
from cashops.web.widgets.fields import Field
from cashops.web.widgets.screen import Screen, url
from cashops.web.widgets.shell import page

_LANGUAGES = {"English": "en", "German": "de", "French": "fr", "Spanish": "es"}
_HOW = (
    "Write what you like. These are filled in: {{contact_name}}, {{account_name}}, {{amount}}, {{currency}}, "
    "{{days_overdue}}, {{oldest_due_date}}, {{today}} and {{company.name}}. Keep the lines that say include: "
    "they give the list of invoices, and how to pay."
)


@page("/collections/templates", "Collections", "Wording", tab=50)
async def templates(screen: Screen) -> None:
    name, trouble = screen["template"] or "reminder", None
    language = next((label for label, code in _LANGUAGES.items() if code == screen["language"]), "English")
    # With no language chosen, a real customer's notice is in its own.
    asked = f"{name}.{_LANGUAGES[language]}" if screen["language"] or not screen["unit"] else name
    try:
        notice = await screen.ask(collections.notice, template=asked, unit=screen["unit"])
    except Refused as refusal:
        notice, trouble = await screen.ask(collections.notice, template=asked), str(refusal)
    path = f"{notice_templates.FOLDER}/{name}{f'.{_LANGUAGES[language]}' * (language != 'English')}.txt"
    copy = await screen.ask(rules.copy, path=path)
    with parts.heading("Wording", "What notices say. Your edit takes the place of the built-in wording."):
        forms.narrowing(screen, [Field("unit", label="For this customer id")], "Preview")
    parts.notice("warning", [trouble] if trouble else [])
    with parts.box("heading"):
        parts.choices({each.capitalize(): screen.url(template=each) for each in notice.templates}, name.capitalize())
        parts.choices({label: screen.url(language=code) for label, code in _LANGUAGES.items()}, language)
    with parts.box("pair"):
        whom = f"For {screen['unit']}." if screen["unit"] and not trouble else "For an invented customer."
        with parts.card(notice.subject, whom):
            parts.text(notice.body, "letter", "div")
        with parts.card(f"Its template, in {language}") as controls:
            with controls:
                parts.link("History", url("/rules/history", path=path))
                if editing.may_edit(screen, path):
                    parts.button(screen, "Edit", lambda: editing.edit_text(screen, copy, _HOW))
            parts.text(copy.text or "There is none in this language yet.", "letter", "div")
