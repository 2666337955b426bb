"""Rewrites the CSS that the renderer lacks: custom properties, newer colours and strokes that do not scale."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

from vizextract.inputs.svg.tree import NAMESPACE

LONGEST_VALUE = 10_000  # letters, with all its variables put in
_NEW_COLOR = re.compile(r"\b(?:(?:ok)?l(?:ab|ch)|hwb|color)\([^()]*\)|\b(?:rgb|hsl)a?\([^(),]*\)", re.IGNORECASE)
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,((?:[^()]|\((?:[^()]|\([^()]*\))*\))*))?\)")


@lru_cache(maxsize=1024)
def _plain_color(text: str) -> str:
    from coloraide import Color

    try:
        red, green, blue, alpha = Color(text).convert("srgb").clip().normalize(nans=False)[:]
    except ValueError:
        return text
    return f"rgba({round(255 * red)},{round(255 * green)},{round(255 * blue)},{alpha:.3f})"


def _declarations(content: Any) -> Iterator[tuple[bool, str, str]]:
    import tinycss2  # type: ignore[import-untyped]

    for one in tinycss2.parse_blocks_contents(content):
        if one.type == "declaration":
            yield one.important, one.name, tinycss2.serialize(one.value).strip()


def _cascade(root: Element) -> Iterator[tuple[Element, Element | None, dict[str, str]]]:
    """Each element after its parent, with the declarations of the style sheets and of its `style` that win."""
    import cssselect2  # type: ignore[import-untyped]
    import tinycss2

    matcher = cssselect2.Matcher()
    for sheet in root.iter(f"{NAMESPACE}style"):
        for rule in tinycss2.parse_stylesheet(sheet.text or ""):
            try:
                selectors = cssselect2.compile_selector_list(rule.prelude) if rule.type == "qualified-rule" else []
            except cssselect2.SelectorError:
                continue
            for selector in selectors:
                matcher.add_selector(selector, list(_declarations(rule.content)))
    for node in list(cssselect2.ElementWrapper.from_xml_root(root).iter_subtree()):
        found = [one for *_, pseudo, declarations in matcher.match(node) if not pseudo for one in declarations]
        found += _declarations(node.etree_element.get("style", ""))
        declared = {name: value for _, name, value in sorted(found, key=lambda one: one[0])}
        yield node.etree_element, node.parent and node.parent.etree_element, declared


def _substituted(value: str, variables: dict[str, str]) -> str:
    def put_in(use: re.Match[str]) -> str:
        return variables.get(use[1]) or _substituted(use[2] or "", variables)

    return _VARIABLE.sub(put_in, value[:LONGEST_VALUE]).strip()[:LONGEST_VALUE]


def _inline(root: Element) -> None:
    """Gives each element its own declarations, with the variables put in, in place of the style sheets."""
    scopes: dict[Element | None, dict[str, str]] = {None: {}}
    for element, parent, declared in _cascade(root):
        variables = scopes[parent]
        if own := {name: value for name, value in declared.items() if name.startswith("--")}:
            variables = variables | own
            for _ in range(3):  # one may use another that is declared after it
                variables |= {name: _substituted(variables[name], variables) for name in own}
        scopes[element] = variables
        attributes = {name: value for name, value in element.attrib.items() if "var(" in value and name != "style"}
        values = {name: _substituted(value, variables) for name, value in (attributes | declared).items()}
        for name in attributes:
            del element.attrib[name]
        element.set("style", ";".join(f"{name}:{value}" for name, value in values.items() if value and name not in own))
    for sheet in root.iter(f"{NAMESPACE}style"):
        sheet.text = ""


def simplify_styles(root: Element) -> None:
    sheets = list(root.iter(f"{NAMESPACE}style"))
    texts = [value for element in root.iter() for value in element.attrib.values()] + [s.text or "" for s in sheets]
    unscaled = any("non-scaling-stroke" in text for text in texts)
    if unscaled or any("var(" in text for text in texts):
        _inline(root)
    if unscaled:
        from vizextract.inputs.svg.strokes import keep_stroke_widths

        keep_stroke_widths(root)
    for element in root.iter():
        for name in element.attrib.keys() & {"style", "fill", "stroke", "color", "stop-color"}:
            element.set(name, _NEW_COLOR.sub(lambda color: _plain_color(color[0]), element.attrib[name]))
    for sheet in sheets:
        sheet.text = _NEW_COLOR.sub(lambda color: _plain_color(color[0]), sheet.text or "")
