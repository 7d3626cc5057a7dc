// Every link and form works without this file. It adds side sheets, instant filters, live regions and toasts.

import { morph } from "./morph.js";

const $ = (selector, within = document) => within.querySelector(selector);
const sheet = $("#sheet");
const toasts = $("#toasts");
const LOGIN = new URL("../login", import.meta.url).pathname; // the app may be under a sub-path
const TOAST_MS = 8000;
const TYPING_MS = 250;

let waiting = 0; // requests that the user is waiting for
let turn = 0; // counts what the user has asked for, so that a late answer cannot undo a newer one
let paused = false;
let typing;

async function load(url, init) {
  const response = await fetch(url, init);
  if (response.redirected && new URL(response.url).pathname === LOGIN) {
    location.reload();
    return null;
  }
  $("#offline").hidden = true;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  page.querySelectorAll("#toasts > .toast").forEach(showToast);
  return { response, page };
}

async function ask(url, init, show) {
  const mine = ++turn;
  waiting++;
  document.body.classList.add("waiting");
  try {
    const answer = await load(url, init);
    if (!answer || (mine !== turn && !init.method)) return;
    const problem = $("#problem", answer.page);
    if (problem || !$("#app", answer.page)) complain(problem?.textContent ?? answer.response.statusText);
    else show(answer);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    complain($("#offline").textContent);
  } finally {
    document.body.classList.toggle("waiting", --waiting > 0);
  }
}

function showToast(toast) {
  [...toasts.children].find((shown) => shown.textContent === toast.textContent)?.remove();
  toasts.append(toast);
  while (toasts.children.length > 3) toasts.firstElementChild.remove();
  if (!toast.hasAttribute("data-stays")) setTimeout(() => toast.remove(), TOAST_MS);
}

function complain(message) {
  const toast = $("#complaint").content.firstElementChild.cloneNode(true);
  $("p", toast).textContent = message;
  // The page behind a modal sheet can be neither read nor reached.
  if (sheet.open) $("#sheet-body").prepend(toast);
  else showToast(toast);
}

function showPage(page) {
  morph($("#app"), $("#app", page));
  document.title = page.title;
}

function showSheet(page) {
  $("#sheet-body").replaceChildren($("#panel", page));
  if (!sheet.open) sheet.showModal();
  sheet.scrollTop = 0;
  ($("[aria-invalid]", sheet) ?? $("[autofocus]", sheet) ?? $("h1", sheet)).focus();
}

function filter(form) {
  clearTimeout(typing);
  const url = new URL(form.getAttribute("action"), location);
  url.search = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  ask(url, {}, ({ page }) => {
    if (sheet.contains(form)) return morph($("#panel", sheet), $("#panel", page));
    if (!form.isConnected) return;
    showPage(page);
    history.replaceState(null, "", url);
  });
}

async function send(form, button) {
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const init = { method: "POST", body: new FormData(form, button) };
  await ask(form.getAttribute("action"), init, ({ response, page }) => {
    form.closest(".toast")?.remove();
    if (sheet.contains(form) && !response.redirected) {
      morph($("#panel", sheet), $("#panel", page));
    } else {
      sheet.close();
      if (response.redirected) form.reset();
      if (response.redirected && response.url !== location.href) history.pushState(null, "", response.url);
      showPage(page);
    }
    $("[aria-invalid]", sheet.open ? sheet : document)?.focus();
  });
  form.ariaBusy = null;
}

async function refresh(region) {
  const mine = turn;
  try {
    let answer = await load(region.dataset.source ?? location.href);
    const ended = answer && $("[data-ended]", answer.page);
    if (ended) answer = await load(location.href);
    if (!answer?.response.ok || mine !== turn) return;
    if (ended) showPage(answer.page);
    else if (getSelection().isCollapsed) morph(region, answer.page.getElementById(region.id));
  } catch {
    $("#offline").hidden = false;
  }
}

async function keepLive() {
  const region = $("#app [data-live]");
  await new Promise((resolve) => setTimeout(resolve, region?.dataset.live ?? 250));
  const held = paused && $("[data-pause]");
  if (region?.isConnected && region.dataset.live && !held && !waiting && !document.hidden) await refresh(region);
  keepLive();
}

document.addEventListener("click", (event) => {
  const { target } = event;
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(target) || target.closest("a")) menu.open = false;
  }
  if (target.closest("[data-dismiss]")) return target.closest(".toast").remove();
  if (target === sheet || (sheet.contains(target) && target.closest("[data-close]"))) {
    event.preventDefault();
    return sheet.close();
  }
  if (target.closest("[data-pause]")) {
    paused = !paused;
    for (const label of target.closest("[data-pause]").children) label.hidden = !label.hidden;
    return;
  }
  const inRow = !target.closest("a, button") && getSelection().isCollapsed && target.closest("tr[data-opens]");
  const link = inRow ? $("a[data-sheet]", inRow) : target.closest("a[data-sheet]");
  if (!link || event.metaKey || event.ctrlKey || event.shiftKey || $("#app #panel")) return;
  event.preventDefault();
  link.focus({ preventScroll: true }); // where the focus returns when the sheet closes
  ask(link.href, {}, ({ page }) => showSheet(page));
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.hasAttribute("data-plain")) return;
  event.preventDefault();
  if (form.hasAttribute("data-filter")) filter(form);
  else send(form, event.submitter);
});

document.addEventListener("input", ({ target }) => {
  if (!target.form?.hasAttribute("data-filter")) return;
  clearTimeout(typing);
  typing = setTimeout(filter, target.type === "search" ? TYPING_MS : 0, target.form);
});

document.addEventListener("keydown", (event) => {
  const menu = $("details.menu[open]");
  if (event.key === "Escape" && menu) {
    menu.open = false;
    $("summary", menu).focus();
  }
  if (event.key === "Escape" && event.target.closest(".tipped")) event.target.blur();
  if (event.key === "/" && !sheet.open && !event.target.matches("input, textarea, select") && $("[type=search]")) {
    event.preventDefault();
    $("[type=search]").focus();
  }
});

sheet.addEventListener("close", () => sheet.open || $("#sheet-body").replaceChildren());
addEventListener("popstate", () => location.hash || location.reload());
toasts.querySelectorAll(".toast").forEach(showToast);
keepLive();
