"""Sentences that are put into the reader's language only when they are shown."""

import gettext
import io
import string
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, singledispatch
from importlib.resources import files
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from babel.messages.catalog import Catalog

LANGUAGES = {"en": "English", "fr": "Français", "it": "Italiano"}
_FOR_CHILDREN = {"fr": "fr-children"}  # these hold only the sentences that differ
_language: ContextVar[str] = ContextVar("language", default="en")
_ink_names: ContextVar[Mapping[Any, str] | None] = ContextVar("ink_names", default=None)
_codes: ContextVar[bool] = ContextVar("codes", default=True)


@contextmanager
def speaking(
    language: str,
    ink_names: Mapping[Any, str] | None = None,
    *,
    codes: bool = True,
    children: bool = False,
) -> Iterator[None]:
    """Word every Text in this language, and call inks what a profile calls them.

    With `codes`, games and settings go by the names that are typed in flags and files. For
    `children`, the words are those of the children's rule sheet, where a language has its own.
    """
    language = _FOR_CHILDREN.get(language, language) if children else language
    spoken, named, coded = _language.set(language), _ink_names.set(ink_names), _codes.set(codes)
    try:
        yield
    finally:
        _language.reset(spoken)
        _ink_names.reset(named)
        _codes.reset(coded)


@cache
def _catalogue(language: str) -> "Catalog":
    from babel.messages.pofile import read_po  # slow to import, and English has no need of it

    source = (files("rummyscan.solver.text") / "locale" / f"{language}.po").read_bytes()
    return read_po(io.BytesIO(source))


@cache
def _translations(language: str) -> gettext.NullTranslations:
    if language == "en":
        return gettext.NullTranslations()
    from babel.messages.mofile import write_mo

    compiled = io.BytesIO()
    write_mo(compiled, _catalogue(language))
    translations = gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))
    if language in _FOR_CHILDREN.values():
        translations.add_fallback(_translations(language.partition("-")[0]))
    return translations


@cache
def sentences(language: str) -> dict[str, str]:
    """The translations that the page's scripts use."""
    return {
        str(message.id): str(message.string)
        for message in ([] if language == "en" else _catalogue(language))
        if any(file.endswith(".js") for file, _ in message.locations)
    }


@dataclass(frozen=True)
class Text:
    """An entry of the catalogue, and the values for its blanks."""

    template: str
    values: Mapping[str, Any]
    plural: str | None = None

    def __str__(self) -> str:
        catalogue = _translations(_language.get())
        if self.plural is None:
            template = catalogue.gettext(self.template)
        else:
            template = catalogue.ngettext(self.template, self.plural, self.values["count"])
        return _Wording().vformat(template, (), self.values)


@dataclass(frozen=True)
class Named:
    """Something that has a code where people type it, and a title on the page."""

    code: Text | str
    title: Text | str

    def __str__(self) -> str:
        return str(self.code if _codes.get() else self.title)


def say(template: str, /, **values: object) -> Text:
    return Text(template, values)


def say_count(one: str, many: str, count: int, /, **values: object) -> Text:
    return Text(one, {"count": count, **values}, many)


def worded(texts: Iterable[Text]) -> tuple[str, ...]:
    """The texts as plain strings, which is what answers give their callers."""
    return tuple(map(str, texts))


def together(*parts: Text | str) -> Text:
    values = {f"part{i}": part for i, part in enumerate(parts)}
    return Text(" ".join(f"{{{name}}}" for name in values), values)


def own_name(ink: str) -> str | None:
    """What the profile in use calls an ink."""
    return (_ink_names.get() or {}).get(ink)


@singledispatch
def spoken(value: object, *, article: bool = False, listed: bool = False) -> str:
    """A value in words. Tiles and inks register their own."""
    return str(value)


@spoken.register(list)
@spoken.register(tuple)
def _spoken_list(values: Iterable[object], *, article: bool = False, listed: bool = False) -> str:
    *first, last = [spoken(value, article=article, listed=True) for value in values] or [""]
    return str(say("{first} and {last}", first=", ".join(first), last=last)) if first else last


class _Wording(string.Formatter):
    """Fills a sentence's blanks with values in words.

    `{tile:a}` adds English's "a" or "an", and `{tiles:the}` any language's "the".
    """

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec == "the":
            return spoken(value, article=True)
        if format_spec == "a":
            words = spoken(value)
            return f"{'an' if words[0] in 'aeiou' else 'a'} {words}"
        return format(value, format_spec) if format_spec else spoken(value)
