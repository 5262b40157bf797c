"use strict";
const find = (id) => document.getElementById(id);
const { names, best, fair } = JSON.parse(find("data").textContent);

function element(tag, content, properties = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...[content].flat());
  return made;
}

{% for part in ["rules", "store", "round", "plan", "best", "scores"] %}
{% include "game/" ~ part ~ ".js" %}

{% endfor %}
// The whole page: its settings, and what it shows on being opened.
function showGame() {
  endLook();
  const planFits = settings.players === BLANK_PLAN.length;
  if (!planFits && unsaved.using === "plan") unsaved.using = "aloud";
  find("using").querySelector("[value=plan]").disabled = !planFits;
  find("using").value = unsaved.using;
  find("players").value = settings.players;
  find("p").value = settings.p;
  const decimal = (settings.p / 100).toFixed(2);
  find("p").ariaValueText = decimal;
  find("p-shown").textContent = decimal;
  for (const notice of document.querySelectorAll(".biased")) {
    notice.hidden = settings.p === FAIR;
    notice.querySelector("span").textContent = settings.p / 100;
  }
  seatPlayers();
  showRound();
  showPlan();
  showBest();
}

function change(part, changes) {
  Object.assign(part, changes);
  save();
  showGame();
}

function hideSecrets() {
  find("best").open = false;
  unsaved.using = "aloud";
  hidePlan();
  showGame();
}

// Another tab may have saved while this page was left, and older scores must not replace those.
function openPage() {
  const wasFound = load();
  // A round that release 1.2.0 saved may hold a player's look.
  for (const { round } of Object.values(shared.tables)) {
    delete round?.chosen;
    delete round?.looking;
  }
  // Chromium may show a page reloaded from disk an empty storage, though the scores are there.
  save({ forAllTabs: wasFound });
  hideSecrets();
  showScores();
}

function followOtherTab() {
  const planShown = shared.plan.join();
  load();
  if (shared.plan.join() !== planShown) hidePlan();
  showGame();
  showScores();
}

find("players").oninput = () => change(settings, { players: Number(find("players").value) });
find("p").oninput = () => change(settings, { p: Number(find("p").value) });
find("using").oninput = () => change(unsaved, { using: find("using").value });
for (const button of document.querySelectorAll(".fair")) {
  button.onclick = () => change(settings, { p: FAIR });
}

// A touch moves the slider at once. If it turns out to be a scroll, the browser cancels the pointer.
find("p").onpointerdown = () => {
  const { p } = settings;
  find("p").onpointercancel = () => change(settings, { p });
};

// The first half of a double click may move another button under the pointer, such as the next ×.
let firstClicked = null;
function ignoreStrayClick(event) {
  const button = event.target.closest("button");
  if (event.detail <= 1) firstClicked = button;
  else if (button !== firstClicked) event.stopPropagation();
}
document.addEventListener("click", ignoreStrayClick, { capture: true });

// Back may show the page just as it was left, before any script runs: so it is left with no secret.
window.onpagehide = hideSecrets;
window.onpageshow = openPage;
window.onstorage = followOtherTab;
document.onvisibilitychange = () => {
  endLook();
  showRound();
};
openPage();
