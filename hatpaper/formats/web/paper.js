// Conveniences only: the page can be read without any of them.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

// The theme follows the system's until the reader chooses.
const theme = document.getElementById("theme");
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
function isDark() {
  const chosen = document.documentElement.dataset.theme;
  return chosen ? chosen === "dark" : systemIsDark.matches;
}
const showTheme = () => theme.setAttribute("aria-pressed", isDark());
theme.hidden = false;
theme.onclick = () => {
  document.documentElement.dataset.theme = isDark() ? "light" : "dark";
  showTheme();
  localStorage.paperTheme = document.documentElement.dataset.theme; // the page's head reads it
};
systemIsDark.onchange = showTheme;
showTheme();

document.querySelector(".tools [href='#pdf']")?.addEventListener("click", (event) => {
  event.preventDefault();
  document.querySelector("#pdf a").click();
});

// Browsers copy a formula symbol by symbol, and lose its roots, powers and fractions.
document.addEventListener("copy", (event) => {
  const selection = getSelection();
  if (selection.isCollapsed) return;
  const range = selection.getRangeAt(0).cloneRange();
  const around = (item, selector) => (item.closest ? item : item.parentElement).closest(selector);
  const [opening, closing] = [range.startContainer, range.endContainer].map((end) => around(end, ".forms") ?? around(end, "math"));
  if (opening) range.setStartBefore(opening);
  if (closing) range.setEndAfter(closing);
  let copied = range.cloneContents();
  if (!copied.querySelector("math, td, th")) return;
  // Rows that were selected without their table get one back.
  for (let outer = around(range.commonAncestorContainer, "*"); outer.matches("tr, thead, tbody, table"); outer = outer.parentElement) {
    const inner = copied;
    copied = outer.cloneNode();
    copied.append(inner);
  }
  const sheet = document.createElement("div");
  sheet.append(copied);
  all(".unseen, .narrow, .files, .more, details:not([open])", sheet).forEach((item) => item.remove());
  for (const formula of all("math", sheet)) {
    const alone = (formula.closest("td, th") ?? sheet).textContent.trim() === formula.textContent.trim();
    const dollar = alone ? "" : "\x24"; // pandoc would fill in a bare one
    const dollars = formula.matches("[display=block]") ? dollar + dollar : dollar;
    formula.replaceWith(dollars + formula.querySelector("annotation").textContent.trim() + dollars);
  }
  all(".wide, .long, .tied", sheet).forEach((formula) => formula.removeAttribute("class"));
  document.body.append(sheet); // innerText gives tabs and lines only to what is laid out
  event.clipboardData.setData("text/plain", sheet.innerText.replace(/^\n+/, ""));
  event.clipboardData.setData("text/html", sheet.innerHTML);
  sheet.remove();
  event.preventDefault();
});

// A piece of code runs only after those before it in its section.
let earlier = [];
for (const part of all("main > h2, main > details.code")) {
  if (part.matches("h2")) {
    earlier = [];
    continue;
  }
  earlier = [...earlier, ...all("pre", part)];
  const pieces = earlier;
  const button = part.querySelector("button");
  button.textContent = "Copy with the earlier code";
  button.hidden = false;
  button.onclick = () => {
    // The older way of copying also works on a page that is not served securely.
    const code = pieces.map((piece) => piece.textContent).join("\n\n") + "\n";
    const write = (event) => {
      event.clipboardData.setData("text/plain", code);
      event.preventDefault();
      event.stopPropagation();
    };
    addEventListener("copy", write, true);
    button.textContent = document.execCommand("copy") ? "Copied with the earlier code" : "This browser refused to copy";
    removeEventListener("copy", write, true);
  };
}

// A formula that is a little too wide shrinks. One that is far too wide says that it scrolls.
const LEAST_SCALE = 0.7;
function fitFormulas() {
  all(".more").forEach((hint) => hint.remove());
  const formulas = all("math[display=block], .long math");
  formulas.forEach((formula) => (formula.style.fontSize = ""));
  // All are measured before any is changed, so that the page is laid out only once.
  const measured = formulas.map((formula) => {
    const frame = formula.closest(".long") ?? formula;
    const size = parseFloat(getComputedStyle(formula).fontSize);
    return { formula, size, share: frame.clientWidth / frame.scrollWidth };
  });
  for (const { formula, size, share } of measured) {
    if (share < LEAST_SCALE) {
      const hint = Object.assign(document.createElement("span"), { className: "more", ariaHidden: "true" });
      (formula.closest(".tied") ?? formula.closest(".long") ?? formula).after(hint);
    } else if (share < 1) {
      formula.style.fontSize = 0.97 * share * size + "px";
    }
  }
}
let fittedWidth = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== fittedWidth) fitFormulas();
  fittedWidth = innerWidth;
});
fitFormulas();
