"""A strategy for `minesight play --strategy "python3 examples/strategy.py"`.

It opens the neighbours of every number whose mines are all evident, and otherwise guesses.
"""

import json
import sys

Cell = tuple[int, int]


def choose(board: list[str]) -> list[dict[str, object]]:
    cells = {(x, y): sign for y, row in enumerate(board) for x, sign in enumerate(row)}
    closed = {cell for cell, sign in cells.items() if sign in "#F?"}
    numbers = {cell: int(sign) for cell, sign in cells.items() if sign.isdigit()}

    def around(x: int, y: int) -> set[Cell]:
        return closed & {(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)}

    mines: set[Cell] = set()
    for cell, count in numbers.items():
        if len(around(*cell)) == count:
            mines |= around(*cell)
    safe: set[Cell] = set()
    for cell, count in numbers.items():
        if len(around(*cell) & mines) == count:
            safe |= around(*cell) - mines
    if safe:
        return [{"action": "open", "cell": cell} for cell in sorted(safe)]
    return [{"action": "guess", "cell": min(closed - mines)}]


for line in sys.stdin:
    print(json.dumps({"moves": choose(json.loads(line)["board"])}), flush=True)
