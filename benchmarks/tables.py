"""Printing Markdown tables, row by row as they are measured."""


def row(*cells: object) -> None:
    print("|", " | ".join(f"{x:.1f}" if isinstance(x, float) else str(x) for x in cells), "|", flush=True)


def header(title: str, *names: str) -> None:
    print(f"\n{title}\n")
    row(*names)
    row(*["---"] * len(names))
