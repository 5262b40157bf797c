// "Your plan for three players".
const isBlank = (plan) => plan.join() === BLANK_PLAN.join();

// Only an empty grid is shown unasked.
function hidePlan() {
  find("plan-fold").open = isBlank(shared.plan);
  unsaved.clearedPlan = null;
  if (unsaved.using === "plan") unsaved.using = "aloud";
}

function showPlan() {
  const { plan } = shared;
  for (const cell of find("plan").querySelectorAll("select")) {
    cell.value = plan[cell.dataset.player][cell.dataset.sight];
  }
  const losing = losingDeals(plan);
  const result = chance(...win(losing, settings.p));
  find("chance").textContent = `At p = ${settings.p / 100}, its chance of winning is ${result}.`;
  const reasons = losing.map((hats) => `${spelt(hats)}: ${loss(follow(plan, hats), hats)}`);
  find("losses").replaceChildren(...reasons.map((reason) => element("li", reason)));
  find("plan-saved").hidden = isBlank(plan);
  find("plan-clear").hidden = isBlank(plan);
  find("plan-back").hidden = !unsaved.clearedPlan;
}

function changePlan(plan, clearedPlan = null) {
  unsaved.clearedPlan = clearedPlan;
  change(shared, { plan });
}

find("plan").oninput = ({ target }) => {
  const grid = shared.plan.map((row) => [...row]);
  grid[target.dataset.player][target.dataset.sight] = target.value;
  changePlan(grid.map((row) => row.join("")));
};

find("plan-clear").onclick = () => {
  changePlan(BLANK_PLAN, shared.plan);
  find("plan-fold").open = true;
  find("plan-fold").querySelector("summary").focus();
};

find("plan-back").onclick = () => {
  changePlan(unsaved.clearedPlan);
  find("plan-fold").open = false; // it may have been cleared unseen
  find("plan-fold").querySelector("summary").focus();
};
