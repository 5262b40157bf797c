// "Play a round": the deal, each player's look, the calls and the tally.
const team = () => names.slice(0, settings.players);

function tableName(using = unsaved.using) {
  const strategy = using === "plan" ? shared.plan : using;
  return [settings.players, settings.p, strategy].join();
}

function table() {
  return (shared.tables[tableName()] ??= { wins: 0, rounds: 0, round: null });
}

function guesses({ hats, calls }) {
  if (unsaved.using === "plan") return follow(shared.plan, hats);
  if (unsaved.using === "best") return follow(bestStrategy(settings), hats);
  return calls;
}

// The last round is counted afresh each time, since a call may be corrected after the reveal.
function tally() {
  const { wins, rounds, round } = table();
  if (!round?.revealed) return { wins, rounds };
  const lost = loss(guesses(round), round.hats);
  return { wins: lost ? wins : wins + 1, rounds: rounds + 1 };
}

function endLook() {
  unsaved.chosen = null;
  unsaved.looking = false;
}

function choose(player) {
  if (unsaved.chosen === player) {
    endLook();
  } else {
    unsaved.chosen = player;
    unsaved.looking = table().round.revealed; // until then, the others are warned first
  }
  showRound();
}

function toggleLook() {
  if (unsaved.looking) endLook();
  else unsaved.looking = true;
  showRound();
}

function changeTable(changes) {
  Object.assign(table(), changes);
  endLook();
  save();
  showRound();
}

function deal() {
  const hats = team().map(() => (Math.random() * 100 < settings.p ? 0 : 1));
  const round = { hats, calls: hats.map(() => PASS), revealed: false };
  changeTable({ ...tally(), round });
}

function reveal() {
  const { hats, calls } = table().round;
  changeTable({ round: { hats, calls, revealed: true } });
}

function clearTally() {
  bin.clearedTallies[tableName()] ??= [];
  bin.clearedTallies[tableName()].push(tally());
  changeTable({ wins: 0, rounds: 0, round: null });
  find("deal").focus();
}

// It is added to the rounds that have been played since, so that those are not lost in turn.
function bringBackTally() {
  const cleared = bin.clearedTallies[tableName()].pop();
  const { wins, rounds } = table();
  changeTable({ wins: wins + cleared.wins, rounds: rounds + cleared.rounds });
  find("deal").focus();
}

function story(round) {
  if (!round) return "Deal the hats to begin.";
  const { chosen, looking, using } = unsaved;
  if (looking) return `${names[chosen]} sees ${spelt(others(round.hats, chosen))}.`;
  if (chosen !== null) {
    return `Only ${names[chosen]} may look. ${list(others(team(), chosen))} must look away.`;
  }
  if (round.revealed) {
    const reason = loss(guesses(round), round.hats);
    const result = reason ? `The team loses: ${reason}.` : "The team wins!";
    return `The hats are ${spelt(round.hats)}. ${result}`;
  }
  const looks = "The hats are on. Choose each player in turn, to let them look.";
  if (using !== "aloud") return looks;
  return `${looks} Then all call at once: enter the calls, and reveal.`;
}

function showHat(button, round, player) {
  const visible = unsaved.looking ? unsaved.chosen !== player : round?.revealed;
  const fill = visible ? ["#fff", "#111"][round.hats[player]] : "none";
  button.querySelector("path").setAttribute("fill", fill);
  button.querySelector("text").textContent = visible ? "" : "?";
  button.querySelector(".hat").textContent = visible ? COLOURS[round.hats[player]] : "unseen";
}

function showGuess(says, round, player) {
  says.className = "says";
  says.textContent = "";
  if (!round?.revealed) return;
  const guess = guesses(round)[player];
  if (guess === PASS) {
    says.textContent = "passes";
  } else {
    const verdict = Number(guess) === round.hats[player] ? "right" : "wrong";
    says.textContent = `says ${COLOURS[guess]}: ${verdict}`;
    says.classList.add(verdict);
  }
}

function showTally() {
  const { wins, rounds } = tally();
  find("tally").textContent = rounds ? `Won ${wins} of ${rounds}` : "";
  find("restart").hidden = !rounds;
  find("tally-back").hidden = !bin.clearedTallies[tableName()]?.length;

  // The page always opens on playing aloud, and another tally must not seem lost.
  const hasTally = (using) => {
    const kept = shared.tables[tableName(using)];
    return kept?.rounds || kept?.round?.revealed;
  };
  const keptElsewhere = unsaved.using === "aloud" && ["plan", "best"].some(hasTally);
  find("other-tallies").hidden = !keptElsewhere;
}

function showRound() {
  const { round } = table();
  [...find("seats").children].forEach((seat, player) => {
    const [button, call] = seat.children;
    button.disabled = !round;
    button.ariaPressed = unsaved.chosen === player;
    showHat(button, round, player);
    showGuess(button.querySelector(".says"), round, player);
    call.disabled = !round;
    call.hidden = unsaved.using !== "aloud";
    call.value = round?.calls[player] ?? PASS;
  });
  find("reveal").disabled = !round;
  find("story").textContent = story(round);
  find("look").hidden = unsaved.chosen === null;
  find("look").textContent = unsaved.looking ? "Hide the hats" : "Show the hats";
  showTally();
}

function seatPlayers() {
  const seats = team().map((name, player) => {
    const seat = find("seat").content.firstElementChild.cloneNode(true);
    const [button, call] = seat.children;
    button.querySelector(".name").textContent = name;
    button.onclick = () => choose(player);
    call.ariaLabel = `${name} says`;
    call.oninput = () => {
      table().round.calls[player] = call.value;
      save();
      showRound();
    };
    return seat;
  });
  find("seats").replaceChildren(...seats);
}

find("deal").onclick = deal;
find("reveal").onclick = reveal;
find("look").onclick = toggleLook;
find("restart").onclick = clearTally;
find("tally-back").onclick = bringBackTally;
