"""Stands in for Qt's moc: reads the classes as they are, and lets a string call a marked method."""

import re

CLASS = re.compile(r"^class (\w+)[^{;]*\{(.*?)^\};", re.M | re.S)
SECTION = re.compile(r"^ *(?:public|protected|private)( slots)?:", re.M)
METHOD = re.compile(r"^(.*?)\bvoid (\w+)\(\)", re.M)


def generate(headers: dict[str, str]) -> str:
    """The source that defines `invoke` for each class with Q_OBJECT; empty if there is none."""
    lines = []
    for header, text in headers.items():
        for name, body in CLASS.findall(text):
            if "Q_OBJECT" not in body:
                continue
            lines += [f'#include "{header}"', f"bool {name}::invoke(const char* name) {{"]
            for method in marked_methods(body):
                lines.append(f'  if (!__builtin_strcmp(name, "{method}")) return {method}(), true;')
            lines += ["  return false;", "}"]
    return "\n".join(lines)


def marked_methods(body: str) -> list[str]:
    pieces = [None, *SECTION.split(body)]
    return [
        name
        for slots, section in zip(pieces[::2], pieces[1::2], strict=True)
        for prefix, name in METHOD.findall(section or "")
        if slots or "Q_INVOKABLE" in prefix
    ]
