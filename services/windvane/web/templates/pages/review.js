// A card is saved in its place, so that what was entered on the others stays. Keys grade the card in focus.
const cards = () => [...document.querySelectorAll("form.review")];
const saved = [];
let sending = Promise.resolve();

async function send(card, submitter) {
  const body = new URLSearchParams(new FormData(card, submitter));
  body.set("only", "true");
  const reply = await fetch(card.getAttribute("action"), { method: "POST", body });
  const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
  const next = fresh.getElementById(card.id);
  if (!next) throw new Error(fresh.querySelector("[role=alert], h1")?.textContent ?? reply.statusText);
  const takesFocus = card.contains(document.activeElement) || !next.matches("[data-done]") || next.querySelector("[role=alert]");
  card.replaceWith(next);
  document.getElementById("standing").replaceChildren(...fresh.getElementById("standing").childNodes);
  if (takesFocus) next.focus();
  if (!submitter.name && !next.querySelector("[role=alert]")) saved.push(next.id);
}

function report(card, error) {
  const notice = Object.assign(document.createElement("p"), { className: "refusal", role: "alert" });
  notice.textContent = `This was not saved. ${error.message}`;
  card.querySelector("[role=alert]")?.remove();
  card.prepend(notice);
  delete card.dataset.done;
  card.focus();
}

function moveOn(card) {
  const later = cards().slice(cards().indexOf(card) + 1);
  (later.find((each) => !each.matches("[data-done]")) ?? document.getElementById("more"))?.focus();
}

// The first part or claim that still needs a grade. On a card with none, the first that has none chosen.
function grade(card, value) {
  const open = (selector) =>
    [...card.querySelectorAll("[role=radiogroup]")].find((group) => group.querySelector(selector) && !group.querySelector(":checked"));
  const group = card.contains(document.activeElement) && document.activeElement.closest("[role=radiogroup]");
  const chosen = (group || open("[required]") || open("input"))?.querySelector(`[value^=${value}]`);
  if (!chosen) return;
  chosen.checked = true;
  card.focus({ preventScroll: true });
  if (open("[required]")) return open("[required]").scrollIntoView({ block: "nearest" });
  card.requestSubmit(card.querySelector("[data-save]"));
  moveOn(card);
}

function undo(card) {
  sending.then(() => {
    const last = saved.length ? document.getElementById(saved.pop()) : card;
    last?.querySelector("[name=undo]")?.click();
  });
}

if (cards().length) {
  document.getElementById("keys").hidden = false;
  cards()[0].focus({ preventScroll: true });
  document.addEventListener("submit", (event) => {
    const card = event.target.closest("form.review");
    if (!card) return;
    event.preventDefault();
    card.dataset.done = "";
    sending = sending.then(() => card.isConnected && send(card, event.submitter)).catch((error) => report(card, error));
  });
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.target.matches("input:not([type=radio])")) return;
    const card = event.target.closest("form.review");
    if (event.key === "u") undo(card);
    else if (card && event.key === "s") moveOn(card);
    else if (card && (event.key === "r" || event.key === "w")) grade(card, event.key === "r" ? "right" : "wrong");
  });
}
