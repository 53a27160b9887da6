"""Makes a Markdown page from each public header, and lists the pages in cpp.md and c.md.

    headers.py INCLUDE_FOLDER REFERENCE_FOLDER

A page keeps its header's order, because one comment serves all the prototypes below it, and the
next may start with "The same".
"""

import re
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

PARSER = Parser(Language(tree_sitter_cpp.language()))
NOISE = re.compile(
    r"ANOLE_API | CHAM_INT\b|^(BEGIN_C_DECLS|END_C_DECLS|#pragma .*|#define \w+_H)$"
    r"|^#ifdef __cplusplus\n(.*\n)+?#endif$|/\* clang-format \w+ \*/| *// NOLINT.*",
    re.MULTILINE,
)
CONDITIONALS = ("preproc_ifdef", "preproc_if")
# These consist of macros and conditions, so only their first comment is shown.
SUMMARY_ONLY = ("flops.h", "config.h", "types.h")
# These only include others, or are private.
OMITTED = re.compile(r"private/|coreblas/|mpi\.h|chameleon_[sdcz]\.h")


@dataclass
class Entry:
    """A comment, and the declarations up to the next comment or empty line."""

    comments: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    code: str = ""


def text(node: Node) -> str:
    return (node.text or b"").decode()


def public_nodes(parent: Node, scope: str = "") -> Iterator[tuple[str, Node]]:
    for node in parent.named_children:
        if node.type == "namespace_definition":
            name, body = name_of(node).removeprefix("anole").strip(":"), node.named_children[-1]
            if name != "detail":
                yield from public_nodes(body, f"{name}::" if name else scope)
        elif node.type in CONDITIONALS:
            condition = node.named_children[0]
            yield from (pair for pair in public_nodes(node, scope) if pair[1] != condition)
        elif node.type not in ("preproc_include", "preproc_else"):
            closes_namespace = text(node).startswith("// namespace")
            declares_ahead = re.fullmatch(r"(struct|class) \w+", text(node))
            is_helper_macro = text(node).startswith("#define") and "ANOLE_" in text(node)
            if not (closes_namespace or declares_ahead or is_helper_macro):
                yield scope, node


def name_of(node: Node) -> str:
    if node.type in ("template_declaration", "parenthesized_declarator", "reference_declarator"):
        return name_of(node.named_children[-1])
    inner = node.child_by_field_name("declarator") or node.child_by_field_name("name")
    return name_of(inner) if inner else text(node)


def declaration(node: Node) -> str:
    """The source of a node, without the bodies of functions and the private part of a class."""
    source, result, done = node.text or b"", b"", 0
    for child in node.children:
        start, end = child.start_byte - node.start_byte, child.end_byte - node.start_byte
        if child.type == "access_specifier" and text(child) != "public":
            return (result + source[done:start]).decode().rstrip() + "\n}"
        if child.type in ("field_initializer_list", "compound_statement"):
            return (result + source[done:start]).decode().rstrip() + ";"
        result += source[done:start] + declaration(child).encode()
        done = end
    return (result + source[done:]).decode()


def entries(header: Path) -> list[Entry]:
    tree = PARSER.parse(NOISE.sub("", header.read_text()).encode())
    result: list[Entry] = []
    last_row = -2
    for scope, node in public_nodes(tree.root_node):
        if node.is_error:
            sys.exit(f"{header.name}: cannot parse {text(node)}")
        is_comment, gap = node.type == "comment", node.start_point.row - last_row
        last_row = node.start_point.row + text(node).rstrip().count("\n")
        if gap > 1 or (is_comment and gap == 1 and result[-1].code):
            result.append(Entry())
        if len(result) > 1 and header.name in SUMMARY_ONLY:
            return result[:1]
        entry = result[-1]
        if is_comment and gap > 0:
            entry.comments.append(text(node))
        elif is_comment:
            entry.code += "  " + text(node)
        else:
            code = declaration(node).rstrip()
            entry.code += "\n" + code + (";" if node.type.endswith("_specifier") else "")
            entry.names.append(scope + name_of(node))
    return result


def prose(comments: list[str]) -> str:
    plain = re.sub(r"^(/\*| \*(?!/)|//+) ?| ?\*/$", "", "\n".join(comments), flags=re.MULTILINE)
    # Indented lines are a table, unless they continue the item of a list.
    table = r"(?:^  .*\n?)+"
    parts = [plain] if "\n- " in plain else re.split(f"({table})", plain, flags=re.MULTILINE)
    return "".join(
        f"\n```text\n{textwrap.dedent(part).rstrip()}\n```\n" if k % 2 else escaped(part)
        for k, part in enumerate(parts)
    )


def escaped(words: str) -> str:
    """Markdown for plain text in which only backticks have a meaning."""
    words = re.sub(r"(?<![\w`])(<[\w/]+\.h(pp)?>)", r"`\1`", words)
    return re.sub(r"`[^`]*`|([*_<>\[])", lambda m: "\\" + m[1] if m[1] else m[0], words)


def title(names: list[str]) -> str:
    """The first few names, with ? for the precision where they differ in that."""
    families: dict[str, list[str]] = {}
    for name in names:
        stem = re.sub(r"_Tile(_Async)?$", "", name)
        families.setdefault(re.sub(r"(?<=_)[sdcz]", "?", stem, count=1), []).append(name)
    unique = [
        generic if len({name[: len(generic)] for name in family}) > 1 else family[0]
        for generic, family in families.items()
    ]
    return escaped(", ".join(unique[:2])) + (", …" if len(unique) > 2 else "")


def page(name: str, parts: list[Entry]) -> str:
    language = "cpp" if name.endswith(".hpp") else "c"
    blocks, heading = [f"# {escaped(name)}"], ""
    titles = {title(entry.names) for entry in parts}
    for entry in parts:
        if entry.names and title(entry.names) != heading:
            heading = title(entry.names)
            blocks.append(f"## {heading}")
            if f"async::{heading}" in titles:
                blocks.append(f"The blocking form of [async::{heading}](#async{entry.names[0]}).")
        blocks.append(prose(entry.comments))
        if entry.code:
            blocks.append(f"```{language}{entry.code}\n```")
    return "\n\n".join(blocks) + "\n"


def write_pages(headers: list[Path], include: Path, index: Path) -> None:
    folder = index.with_suffix("")
    folder.mkdir()
    table = "\n| Header | Contents |\n|---|---|\n"
    for header in headers:
        name = header.relative_to(include).as_posix().removeprefix("anole_magma/")
        parts = entries(header)
        file = name.replace("/", "-").replace(header.suffix, ".md")
        (folder / file).write_text(page(name, parts))
        summary = re.split(r"(?<=\.)\s", prose(parts[0].comments))[0].replace("\n", " ")
        table += f"| [{escaped(name)}]({folder.name}/{file}) | {summary} |\n"
    toctree = f"\n```{{toctree}}\n:hidden:\n:glob:\n{folder.name}/*\n```\n"
    index.write_text(index.read_text() + table + toctree)


def main(include: Path, reference: Path) -> None:
    c_headers = [
        path
        for path in include.rglob("*.h")
        if not OMITTED.search(path.relative_to(include).as_posix())
    ]
    write_pages(sorted(include.rglob("*.hpp")), include, reference / "cpp.md")
    write_pages(
        sorted(c_headers, key=lambda path: ("magma" in path.name, str(path))),
        include,
        reference / "c.md",
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
