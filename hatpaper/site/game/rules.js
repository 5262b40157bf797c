// The game itself, and its numbers in words.
// A strategy is a string for each player, with "0" (white), "1" (black) or "-" (pass) for each
// sight. A sight is the other hats, read as a binary number. p is counted in hundredths.
const COLOURS = ["white", "black"];
const PASS = "-";
const FAIR = 50;

const bits = (code, length) => [...code.toString(2).padStart(length, "0")].map(Number);
const gcd = (a, b) => (b ? gcd(b, a % b) : a);
const list = (items) => new Intl.ListFormat("en-GB").format(items);
const spelt = (hats) => hats.map((hat) => COLOURS[hat]).join(", ");
const others = (items, player) => items.filter((_, other) => other !== player);

function percent(top, bottom) {
  const hundredths = (top * 20000n + bottom) / (2n * bottom); // halves round up
  const exact = (top * 10000n) % bottom === 0n;
  return `${exact ? "" : "about "}${Number(hundredths) / 100}%`;
}

function chance(top, bottom) {
  const common = gcd(top, bottom);
  const fraction = bottom === common ? top / common : `${top / common}/${bottom / common}`;
  return `${fraction}, or ${percent(top, bottom)}`;
}

// What each player says on this deal.
function follow(strategy, hats) {
  return strategy.map((row, player) => {
    const sight = parseInt(others(hats, player).join(""), 2);
    return row[sight];
  });
}

// Why the team loses, or null if it wins.
function loss(guesses, hats) {
  const wrong = names.filter((_, player) => guesses[player] === String(1 - hats[player]));
  if (wrong.length) return `${list(wrong)} ${wrong.length > 1 ? "are" : "is"} wrong`;
  return guesses.every((guess) => guess === PASS) ? "nobody guesses" : null;
}

function losingDeals(strategy) {
  const players = strategy.length;
  const deals = Array.from({ length: 2 ** players }, (_, code) => bits(code, players));
  return deals.filter((hats) => loss(follow(strategy, hats), hats));
}

// The exact chance of avoiding these deals, as a top and a bottom.
function win(losing, p) {
  const hatWeights = [BigInt(p), BigInt(100 - p)];
  const weight = (hats) => hats.reduce((product, hat) => product * hatWeights[hat], 1n);
  const all = 100n ** BigInt(losing[0].length);
  return [losing.reduce((left, hats) => left - weight(hats), all), all];
}

// Which stretch between two switch points holds p.
const pieceAt = (players, p) => best[players].findIndex((piece) => p <= 100 * piece.end);

function bestStrategy({ players, p }) {
  return p === FAIR ? fair[players] : best[players][pieceAt(players, p)].strategy;
}
