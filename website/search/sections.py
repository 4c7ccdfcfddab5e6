"""Cut a built page into sections, and find in each the passages that read well alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from bs4 import BeautifulSoup, SoupStrainer, Tag
from pylatexenc.latex2text import LatexNodes2Text

FURNITURE = (
    ".headerlink, details.hide > summary, script, style, template, iframe, button, [hidden], "
    ".practice, .practice-problem, .pencil, .tag_exercise .cell_output, #drill-later"
)
HEADINGS = ("h1", "h2", "h3")
BLOCKS = ("p", "li", "tr", "summary", "pre")  # as in place/static/place.js
QUOTE_LENGTH = 40
_SENTENCE_END = r"(?:[.?!][”’)]*(?=\s+[^a-z]|$)|[。？！][”）]*)"
_LEADS_ON = r"(?<=[^.?!。？！]{15})[:：]$"  # a whole clause, before a formula or a list
_COLOURED = re.compile(r'<span class="\w{1,3}">([^<]*)</span>')  # most of a page's tags
_SEAM = "\0"  # around the text that differs from the page's


@dataclass(frozen=True)
class Passage:
    text: str  # whole sentences, from the start of a paragraph, so a trap keeps its label
    quote: str  # a stretch of it that the page holds letter for letter


@dataclass(frozen=True)
class Link:
    address: str
    context: str  # what the page says of the place that it links to


@dataclass
class Section:
    title: str
    anchor: str
    part: str  # the id of the cell that holds its heading, or the `##` heading above that
    cells: list[str]  # their ids, from the one that holds the heading
    headings: list[str] = field(default_factory=list)  # of its parts and folds
    passages: list[Passage] = field(default_factory=list)
    fragments: list[str] = field(default_factory=list)  # table rows, and words around a formula
    code: list[str] = field(default_factory=list)  # and what it prints
    links: list[Link] = field(default_factory=list)


def read_sections(html: str) -> list[Section]:
    page = BeautifulSoup(
        _COLOURED.sub(r"\1", html), "html.parser", parse_only=SoupStrainer("article")
    )
    _keep_readable(page)
    sections: list[Section] = []
    cell = ""
    for element in _outside_blocks(page):
        if (anchor := str(element.get("id"))).startswith("cell-id="):
            cell = anchor.removeprefix("cell-id=")
        if _starts_section(element):
            owner = element if element.has_attr("id") else element.find_parent("section")
            anchor = str(owner["id"]) if owner else f"cell-id={cell}"
            part = sections[-1].part if element.name == "h3" else cell
            sections.append(Section(_words(element), anchor, part, [cell]))
        elif sections and element.name in HEADINGS + BLOCKS:
            _add(element, sections[-1])
            if cell not in sections[-1].cells:
                sections[-1].cells.append(cell)
    return sections


def _starts_section(element: Tag) -> bool:
    """A third-level heading does so only if it names code, as an exercise or an API entry does."""
    return element.name in ("h1", "h2") or (element.name == "h3" and element.code is not None)


def _outside_blocks(parent: Tag) -> Iterator[Tag]:
    for child in parent.children:
        if isinstance(child, Tag):
            yield child
            if child.name not in BLOCKS:
                yield from _outside_blocks(child)


def _keep_readable(page: BeautifulSoup) -> None:
    for element in page.select(FURNITURE):
        element.extract()
    for formula in page.select("div.math"):
        formula.clear()
    for formula in page.select("span.math"):
        plain = _plain(formula.get_text().removeprefix(r"\(").removesuffix(r"\)"))
        formula.string = f"{_SEAM}{plain}{_SEAM}"
    for line_break in page.find_all("br"):
        line_break.replace_with(f"{_SEAM} — {_SEAM}")
    for table_cell in page.select(":is(td, th):not(:last-child)"):
        table_cell.append(" · ")


@cache
def _plain(tex: str) -> str:
    # pylatexenc drops the macros that it does not know, and the space after a name.
    tex = re.sub(r"\\(log|ln|exp|max|min)(?![a-z])", r" \1", tex.replace(r"\mid", "|"))
    return str(LatexNodes2Text().latex_to_text(tex.replace(r"\|", "‖"))).strip()


def _words(element: Tag) -> str:
    return _tidy(element.get_text())


def _tidy(text: str) -> str:
    return " ".join(text.replace(_SEAM, "").split())


def _add(block: Tag, section: Section) -> None:
    if block.name == "pre":
        section.code.append(block.get_text())
    elif block.name in ("h3", "summary"):
        section.headings.append(_words(block))
    elif block.name == "tr" or block.select("pre, div.math") or _is_mostly_links(block):
        section.fragments.append(_words(block))
    else:
        before, whole, after = _whole_sentences(block)
        section.fragments += filter(None, [_tidy(before), _tidy(after)])
        if whole:
            quote = max(whole.split(_SEAM)[::2], key=len).strip()[:QUOTE_LENGTH]
            closed = re.sub(":$", ".", re.sub("：$", "。", whole))
            section.passages.append(Passage(_tidy(f"{_question_of(block)} {closed}"), quote))
    for link in block.select("a.internal"):
        fold = link.find_parent("details")
        question = _words(fold.summary) if fold and fold.summary else ""
        context = _tidy(f"{question} {_clause_of(link, block)}")
        section.links.append(Link(str(link["href"]), context))


def _is_mostly_links(block: Tag) -> bool:
    return sum(len(link.get_text()) for link in block.select("a")) > len(_words(block)) / 2


def _whole_sentences(block: Tag) -> tuple[str, str, str]:
    """The block's text, apart from a sentence at either end that runs through a formula."""
    text = " ".join(block.get_text().split())
    ends = [0, *(end.end() for end in re.finditer(f"{_SENTENCE_END}|{_LEADS_ON}", text))]
    previous = block.find_previous_sibling()
    runs_on = previous and previous.css.match("div.math") and re.match("[a-z]|其中", text)
    start = ends[1] if runs_on and ends[1:] else 0
    return text[:start], text[start : ends[-1]], text[ends[-1] :]


def _question_of(block: Tag) -> str:
    """A folded question is shown only with its answer, since it may state what is false."""
    summary = block.find_previous_sibling()
    asks = summary and summary.name == "summary" and re.search("[.?。？]", _words(summary))
    return _words(summary) if summary and asks else ""


def _clause_of(link: Tag, block: Tag) -> str:
    """The whole block, if this is its only link. Otherwise, the link's own words."""
    return _words(block if len(block.select("a.internal")) == 1 else link)
