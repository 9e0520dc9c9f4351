#!/usr/bin/python3
"""A flat Minesweeper with a counter and a button, which deals the same games every time.
It keeps what it shows, where its cells are, and its results so far in state.json."""
import json
import os
import random
import tkinter as tk

SIDE, MINES, PITCH = 8, 7, 34
INKS = ["", "#1155cc", "#117722", "#cc2222", "#552288", "#883311", "#007777", "black", "gray"]
chance = random.Random(11)
root = tk.Tk(className="flat-mines")
root.title("Flat Minesweeper")
root.geometry("+60+80")
bar = tk.Frame(root)
counter = tk.Label(bar, font=("DejaVu Sans", -18))
message = tk.Label(root, font=("DejaVu Sans", -18))
canvas = tk.Canvas(root, width=SIDE * PITCH, height=SIDE * PITCH, bg="#20304a", highlightthickness=0)
shown: list[str] = []
mines: set[int] = set()
results: list[str] = []


def around(cell: int) -> list[int]:
    row, column = divmod(cell, SIDE)
    return [other for other in range(SIDE * SIDE) if max(abs(other // SIDE - row), abs(other % SIDE - column)) == 1]


def draw_cell(cell: int, sign: str) -> None:
    y, x = (PITCH * place + PITCH // 2 for place in divmod(cell, SIDE))
    ground = {"#": "#5b8fc5", "F": "#5b8fc5", "!": "#ee4433"}.get(sign, "#efe9da")
    canvas.create_rectangle(x - 16, y - 16, x + 16, y + 16, fill=ground, width=0)
    if sign.isdigit():
        canvas.create_text(x, y, text=sign, fill=INKS[int(sign)], font=("DejaVu Sans", -22, "bold"))
    elif sign in "F*!":
        canvas.create_text(x, y, text="\u2691" if sign == "F" else "\u2739", font=("DejaVu Sans", -24))


def draw() -> None:
    canvas.delete("all")
    for cell, sign in enumerate(shown):
        draw_cell(cell, sign)
    counter.config(text=f"Mines left: {MINES - shown.count('F')}")
    root.update_idletasks()
    rows = ["".join(shown[start : start + SIDE]) for start in range(0, len(shown), SIDE)]
    grid = [canvas.winfo_rootx(), canvas.winfo_rooty(), SIDE * PITCH, SIDE * PITCH]
    with open("state.part", "w") as file:
        json.dump({"board": rows, "grid": grid, "mines": sorted(mines), "results": results}, file)
    os.replace("state.part", "state.json")


def deal() -> None:
    shown[:] = "#" * SIDE * SIDE
    mines.clear()
    message.config(text="")
    draw()


def reveal(cell: int) -> None:
    count = len(mines.intersection(around(cell)))
    shown[cell] = str(count or ".")
    for other in [] if count else around(cell):
        if shown[other] == "#":
            reveal(other)


def click(event: tk.Event) -> None:
    cell = event.y // PITCH * SIDE + event.x // PITCH
    if message["text"] or shown[cell] not in "#F":
        return
    if event.num == 3:
        shown[cell] = "#" if shown[cell] == "F" else "F"
    elif shown[cell] == "#" and cell in mines:
        for mine in mines:
            shown[mine] = "!" if mine == cell else shown[mine].replace("#", "*")
        results.append("lost")
        message.config(text="Game over")
    elif shown[cell] == "#":
        if not mines:
            mines.update(chance.sample(sorted(set(range(len(shown))) - {cell, *around(cell)}), MINES))
        reveal(cell)
        if sum(sign in "#F" for sign in shown) == MINES:
            results.append("won")
            message.config(text="You win!")
    draw()


counter.pack(side="left")
tk.Button(bar, text="New game", font=("DejaVu Sans", -16), command=deal).pack(side="right")
bar.pack(fill="x", padx=24, pady=16)
canvas.pack(padx=24)
message.pack(pady=14)
canvas.bind("<Button-1>", click)
canvas.bind("<Button-3>", click)
root.bind("<F2>", lambda _: deal())
# The window manager moves the window after it has been drawn.
root.bind("<Configure>", lambda _: root.after_idle(draw))
deal()
root.mainloop()
