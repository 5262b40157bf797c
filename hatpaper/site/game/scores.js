// "The class's scores": a row for each group, pooled by plan.
const FIELDS = ["group", "plan", "wins", "rounds"];
const NUMBER_FIELDS = ["wins", "rounds"];

// A row's wins and rounds, which are 0 if both are empty, or null if they make no sense.
function readScore(row) {
  const [wins, rounds] = NUMBER_FIELDS.map((name) => (row[name] ?? "").normalize("NFKC").trim());
  if (!wins && !rounds) return { wins: 0n, rounds: 0n };
  const areWhole = /^\d+$/.test(wins) && /^\d+$/.test(rounds);
  if (!areWhole || BigInt(wins) > BigInt(rounds)) return null;
  return { wins: BigInt(wins), rounds: BigInt(rounds) };
}

// A total for each plan, if any is named, and one for the class.
function pool(rows) {
  const byPlan = new Map();
  const total = { name: "The whole class", wins: 0n, rounds: 0n };
  for (const row of rows) {
    const score = readScore(row);
    if (!score?.rounds) continue;
    const name = (row.plan ?? "").trim();
    const key = name.toLowerCase();
    if (!byPlan.has(key)) byPlan.set(key, { name: name || "No plan named", wins: 0n, rounds: 0n });
    for (const sum of [byPlan.get(key), total]) {
      sum.wins += score.wins;
      sum.rounds += score.rounds;
    }
  }
  if (!total.rounds) return [];
  const anyIsNamed = [...byPlan.keys()].some((key) => key !== "");
  return anyIsNamed ? [...byPlan.values(), total] : [total];
}

function showPooled() {
  const lines = pool(shared.scores).map(({ name, wins, rounds }) => {
    const text = `${name}: won ${wins} of ${rounds}, or ${percent(wins, rounds)}.`;
    return element("p", text, { className: "result" });
  });
  find("scores").querySelectorAll("[name=wins]").forEach((input, index) => {
    const isFaulty = readScore(shared.scores[index]) === null;
    input.ariaInvalid = isFaulty;
    if (!isFaulty) return;
    const need = "it needs whole numbers, and no more wins than rounds";
    const text = `Row ${index + 1} is not counted yet: ${need}.`;
    lines.push(element("p", text, { className: "wrong" }));
  });
  find("pooled").replaceChildren(...lines);
}

function scoreCell(row, index, name) {
  const input = element("input", [], {
    name,
    value: row[name] ?? "",
    autocomplete: "off",
    ariaLabel: `${name}, row ${index + 1}`,
  });
  if (NUMBER_FIELDS.includes(name)) input.inputMode = "numeric";
  input.oninput = () => {
    row[name] = input.value;
    save();
    showPooled();
  };
  return element("td", input);
}

function showScores() {
  const rows = shared.scores.map((row, index) => {
    const cells = FIELDS.map((name) => scoreCell(row, index, name));
    const remove = element("button", "×", { ariaLabel: `Remove row ${index + 1}` });
    remove.onclick = () => removeRow(index);
    return element("tr", [...cells, element("td", remove)]);
  });
  find("scores").tBodies[0].replaceChildren(...rows);
  const count = bin.removedRows.at(-1)?.rows.length;
  find("rows-back").hidden = !count;
  find("rows-back").textContent = count > 1 ? `Bring back ${count} rows` : "Bring back the row";
  showPooled();
}

function changeScores(scores) {
  shared.scores = scores;
  save();
  showScores();
}

function putInBin(rows, index) {
  const filled = rows.filter((row) => FIELDS.some((name) => row[name]));
  if (filled.length) bin.removedRows.push({ rows: filled, index });
}

function removeRow(index) {
  putInBin([shared.scores[index]], index);
  changeScores(others(shared.scores, index));
  find("add").focus();
}

find("add").onclick = () => {
  changeScores([...shared.scores, {}]);
  find("scores").querySelector("tbody tr:last-child input").focus();
};

find("clear").onclick = () => {
  if (!confirm("Clear every group's score?")) return;
  putInBin(shared.scores, 0);
  changeScores(blankRows());
};

find("rows-back").onclick = () => {
  const { rows, index } = bin.removedRows.pop();
  changeScores([...shared.scores.slice(0, index), ...rows, ...shared.scores.slice(index)]);
  find("add").focus();
};
