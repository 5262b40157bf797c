// "The best strategy": its table, and the curve of its chance.
const LETTERS = ["W", "B"];

function describeStretch({ players, p }) {
  const pieces = best[players];
  if (p === FAIR) return "With fair hats, several strategies tie.";
  if (pieces.length === 1) return "This strategy is best for every p.";
  const index = pieceAt(players, p);
  const { low, high } = pieces[index];
  return `Strategy ${index + 1} of ${pieces.length}: best from ${low} to ${high}.`;
}

function showCurve({ players, p }) {
  const losing = best[players].map((piece) => losingDeals(piece.strategy));
  const winAt = (each) => win(losing[pieceAt(players, each)], each);
  // The axes run from p = 0 at x = 40 to 1 at 290, and from Ψ = 0.7 at y = 130 to 1 at 10.
  const pointAt = (each) => {
    const [top, bottom] = winAt(each).map(Number);
    return [40 + 2.5 * each, 130 - 400 * (top / bottom - 0.7)];
  };
  const curve = find("curve");
  const points = Array.from({ length: 101 }, (_, each) => pointAt(each));
  curve.querySelector("polyline").setAttribute("points", points.join(" "));
  const [x, y] = pointAt(p);
  curve.querySelector("circle").setAttribute("cx", x);
  curve.querySelector("circle").setAttribute("cy", y);
  for (const marks of curve.querySelectorAll("[data-players]")) {
    marks.toggleAttribute("hidden", Number(marks.dataset.players) !== players);
  }
  find("psi").textContent = `Ψ(${players}, ${p / 100}) = ${chance(...winAt(p))}`;
}

function guessCell(guess) {
  if (guess === PASS) return element("td", "–", { ariaLabel: "pass" });
  return element("td", LETTERS[guess], { className: LETTERS[guess], ariaLabel: COLOURS[guess] });
}

function showMatrix(strategy) {
  const sights = [...strategy[0]].map((_, sight) => bits(sight, strategy.length - 1));
  const columns = sights.map((hats) => hats.map((hat) => LETTERS[hat]).join("\n"));
  const heads = ["Sees", ...columns].map((text) => element("th", text, { scope: "col" }));
  const rows = strategy.map((row, player) => {
    const head = element("th", String(player + 1), { scope: "row" });
    return element("tr", [head, ...[...row].map(guessCell)]);
  });
  find("matrix").replaceChildren(element("thead", element("tr", heads)), element("tbody", rows));
  find("columns").textContent = columns.length;
}

// Many browsers draw no scroll bar until it is used.
function showWhetherItScrolls() {
  const box = find("matrix-box");
  find("scrolls").hidden = box.scrollWidth <= box.clientWidth;
}

function showBest() {
  const { players, p } = settings;
  find("formula").textContent = best[players][pieceAt(players, p)].formula;
  find("stretch").textContent = describeStretch(settings);
  showCurve(settings);
  showMatrix(bestStrategy(settings));
  showWhetherItScrolls();
}

new ResizeObserver(showWhetherItScrolls).observe(find("matrix-box"));
