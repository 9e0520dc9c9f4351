"use strict";

const byId = (id) => document.getElementById(id);
const [source, games] = JSON.parse(byId("data").textContent);

const VERDICTS = {
  safe: { name: "Safe" },
  wasted: { name: "Wasted click" },
  forced_guess: { name: "Forced guess", mark: "?" },
  needless_guess: { name: "Needless guess", mark: "!" },
  known_mine: { name: "Known mine", mark: "\u00d7" },
};
const RESULTS = { won: "Won", lost: "Lost", unfinished: "Unfinished" };
// The classes of each sign of the text form that is no number.
const LOOKS = {
  "#": "covered", "?": "covered", "~": "covered", F: "covered flag", X: "flag wrong",
  ".": "open", "*": "open mine", "!": "mine hit",
};

// The game on show, the move within it, and its cells' elements. One step past the last move is
// the end of the game.
let game, step, cells;

function add(parent, tag, className = "", text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  element.textContent = text;
  return element;
}

const isMarked = (move) => Boolean(VERDICTS[move.verdict].mark);
const indexOf = ([column, row]) => row * game.width + column;

// Only a certain outcome is shown as 0% or 100%.
function percent(chance) {
  const whole = Math.round(chance * 100);
  if (whole === 0 && chance > 0) return "<1%";
  return whole === 100 && chance < 1 ? ">99%" : `${whole}%`;
}

function showFigures() {
  const mines = game.mines === null ? "" : ` with ${game.mines} ${game.mines === 1 ? "mine" : "mines"}`;
  byId("heading").textContent = `${RESULTS[game.result]}: ${game.width}\u00d7${game.height}${mines}`;
  byId("source").textContent = [game.player, source].filter(Boolean).join(" \u00b7 ");
  byId("figures").replaceChildren();
  for (const [name, value, meaning] of [
    ["Time", game.seconds?.toFixed(2).concat(" s"), "The game's own time"],
    ["3BV", game.three_bv, "The fewest left clicks that clear this layout"],
    ["Clicks", game.clicks, "Left clicks, right clicks and chords"],
    ["Wasted", game.wasted_clicks, "Clicks that changed nothing, and marks that did not stay"],
    ["Efficiency", game.efficiency && `${Math.round(game.efficiency * 100)}%`, "The 3BV over the clicks"],
    ["Bot's clicks", game.efficient_clicks, "What minesight's efficient style needs for this layout"],
    ["Luck", game.luck.toFixed(2), `The chance of surviving the guesses that went well was ${percent(10 ** -game.luck)}`],
  ]) {
    if (value === null || value === undefined) continue;
    const figure = add(byId("figures"), "div");
    figure.title = meaning;
    add(figure, "dt", "", name);
    add(figure, "dd", "", value);
  }
}

function buildBoard() {
  const board = byId("board");
  board.replaceChildren();
  board.style.gridTemplateColumns = `24px repeat(${game.width}, var(--side))`;
  board.style.gridTemplateRows = "20px";
  cells = [];
  for (let row = -1; row < game.height; row++) {
    add(board, "span", "axis", row < 0 ? "" : row);
    for (let column = 0; column < game.width; column++) {
      if (row < 0) add(board, "span", "axis", column);
      else cells.push(add(board, "span"));
    }
  }
  fitBoard();
}

function fitBoard() {
  const across = (byId("board-room").clientWidth - 28) / game.width;
  const down = (innerHeight - 320) / game.height;
  const side = Math.max(16, Math.min(48, Math.floor(Math.min(across, down))));
  byId("board").style.setProperty("--side", `${side}px`);
}

function buildTimeline() {
  byId("timeline").replaceChildren();
  byId("moments").replaceChildren();
  game.moves.forEach((move, index) => {
    const { name, mark } = VERDICTS[move.verdict];
    const bar = add(byId("timeline"), "div", move.verdict + (mark ? " marked" : ""));
    const height = mark ? 20 + 26 * Math.sqrt(move.risk) : move.verdict === "wasted" ? 15 : 8;
    bar.style.setProperty("--height", `${height}px`);
    bar.title = `Move ${index + 1}: ${name}`;
    bar.onclick = () => showStep(index);
    if (!mark) return;
    bar.dataset.mark = mark;
    const button = add(add(byId("moments"), "li"), "button", move.verdict);
    add(button, "span", "", index + 1);
    add(button, "b", "", name + (move.fatal ? ", fatal" : ""));
    add(button, "span", "", percent(move.risk));
    button.dataset.step = index;
    button.onclick = bar.onclick;
  });
  if (!game.moves.some(isMarked)) add(byId("moments"), "li", "none", "None: no click was a risk.");
}

// Cells that touch no number all have one risk, which the legend gives once.
function touchesNumber(shown, index) {
  const column = index % game.width;
  return [-game.width, 0, game.width].some((down) =>
    [-1, 0, 1].some((across) => {
      const isInRow = column + across >= 0 && column + across < game.width;
      return isInRow && /[1-8]/.test(shown[index + down + across]?.[0] ?? "");
    }));
}

function drawBoard(move) {
  const shown = cells.map(() => ["#", null]);
  for (const frame of game.frames.slice(0, step + 1)) {
    for (const [index, cell] of frame.changes) shown[index] = cell;
  }
  const showsRisks = move && byId("risks").checked;
  let farRisk = null;
  shown.forEach(([sign, ownRisk], index) => {
    const risk = ownRisk ?? game.frames[step].usual;
    let look = LOOKS[sign] ?? `open n${sign}`;
    let text = sign in LOOKS && sign !== "?" ? "" : sign;
    if (showsRisks && look.startsWith("covered")) {
      if (risk === 0) look += " proven-safe";
      else if (risk === 100) look += " proven-mine";
      else if (touchesNumber(shown, index)) {
        look += " risky";
        if (sign === "#") text = risk;
        cells[index].style.setProperty("--risk", risk);
      } else farRisk = risk;
    }
    cells[index].className = `cell ${look}`;
    cells[index].textContent = text;
  });
  byId("far").hidden = farRisk === null;
  byId("far-risk").textContent = `${farRisk}%`;
  if (!move) return;
  for (const number of move.numbers) cells[indexOf(number)].classList.add("cited");
  if (move.better) cells[indexOf(move.better)].classList.add("better");
  cells[indexOf(move.cell)].classList.add("clicked");
}

const isLossUnseen = () => game.result === "lost" && !game.moves.some((move) => move.fatal);

function describeEnd() {
  const count = (number, what) => `${number} ${what} ${number === 1 ? "guess" : "guesses"}`;
  const guesses = `${count(game.forced_guesses, "forced")} and ${count(game.needless_guesses, "needless")}`;
  const odds = game.luck > 0 ? ` The chance of surviving those that went well was ${percent(10 ** -game.luck)}.` : "";
  const unseen = game.unseen_moves > 0 ? " Some clicks were not seen, and are not judged." : "";
  if (isLossUnseen()) return `The click that lost was not seen, so nobody is blamed for it. The game had ${guesses}.${odds}`;
  return `The game had ${guesses}.${odds}${unseen}`;
}

function showStep(wanted) {
  step = Math.max(0, Math.min(game.moves.length, wanted));
  const move = game.moves[step];
  drawBoard(move);
  const position = move ? `Move ${step + 1} of ${game.moves.length}: ${move.action} ${move.cell}` : "End of the game";
  byId("position").textContent = position;
  byId("move").className = `card ${move?.verdict ?? { won: "safe", lost: "known_mine" }[game.result] ?? "wasted"}`;
  byId("verdict").textContent = move ? VERDICTS[move.verdict].name + (move.fatal ? ", fatal" : "") : RESULTS[game.result];
  byId("reason").textContent = move ? move.text : describeEnd();
  document.title = `${position} \u00b7 ${source}`;
  for (const old of document.querySelectorAll(".current")) old.classList.remove("current");
  byId("timeline").children[step]?.classList.add("current");
  const moment = document.querySelector(`[data-step="${step}"]`);
  moment?.classList.add("current");
  if (moment) byId("moments").scrollTop = moment.offsetTop - byId("moments").offsetTop - 60;
  byId("first").disabled = byId("back").disabled = step === 0;
  byId("next").disabled = byId("last").disabled = !move;
}

// A game opens where the player wants to look first: at the fatal click, or else the first mistake.
function showGame(index) {
  game = games[index];
  showFigures();
  buildBoard();
  buildTimeline();
  const fatal = game.moves.findIndex((move) => move.fatal);
  if (isLossUnseen()) showStep(Infinity);
  else showStep(fatal >= 0 ? fatal : game.moves.findIndex((move) => move.verdict === "needless_guess"));
}

function jump(index) {
  if (index >= 0) showStep(index);
}

const KEYS = {
  arrowleft: () => showStep(step - 1),
  arrowright: () => showStep(step + 1),
  home: () => showStep(0),
  end: () => showStep(Infinity),
  p: () => jump(game.moves.findLastIndex((move, index) => index < step && isMarked(move))),
  n: () => jump(game.moves.findIndex((move, index) => index > step && isMarked(move))),
  r: () => byId("risks").click(),
};

addEventListener("keydown", (event) => {
  const action = KEYS[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  action();
});
addEventListener("resize", fitBoard);
byId("first").onclick = KEYS.home;
byId("back").onclick = KEYS.arrowleft;
byId("next").onclick = KEYS.arrowright;
byId("last").onclick = KEYS.end;
byId("risks").onchange = () => showStep(step);
games.forEach((each, index) => add(byId("games"), "option", "", `Game ${index + 1}: ${each.result}`));
byId("games").hidden = games.length < 2;
byId("games").onchange = (event) => showGame(event.target.selectedIndex);
showGame(0);
