// What the page knows, sorted by how long it may be kept.
const STORE = "hat-game-1";
const BLANK_PLAN = ["----", "----", "----"];
const blankRows = () => [{}, {}, {}];

// Each tab has its own settings, and a new tab starts from the last that were saved.
const settings = { players: 3, p: FAIR };

// What this tab has removed and can bring back, the latest last. It goes when the tab is closed.
const bin = { removedRows: [], clearedTallies: {} };

// All tabs share these. Each game that has been played has a table: its tally and its last round.
const shared = { plan: BLANK_PLAN, scores: blankRows(), tables: {} };

// Never saved, since each would show a secret to whoever opens the page next.
const unsaved = {
  using: "aloud", // the calls and the tally of a plan give it away
  chosen: null, // the player whose turn it is to look
  looking: false,
  clearedPlan: null,
};

// Returns whether it found what the tabs share.
function load() {
  try {
    const ofAllTabs = JSON.parse(localStorage.getItem(STORE));
    const ofThisTab = JSON.parse(sessionStorage.getItem(STORE));
    const stored = { ...ofAllTabs, ...ofThisTab };
    for (const part of [settings, bin, shared]) {
      for (const name in part) part[name] = stored[name] ?? part[name];
    }
    return ofAllTabs !== null;
  } catch {
    find("unsaved").hidden = false;
    return false;
  }
}

function save({ forAllTabs = true } = {}) {
  try {
    if (forAllTabs) localStorage.setItem(STORE, JSON.stringify({ ...settings, ...shared }));
    sessionStorage.setItem(STORE, JSON.stringify({ ...settings, ...bin }));
  } catch {
    find("unsaved").hidden = false;
  }
}
