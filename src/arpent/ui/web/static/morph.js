// Brings a node up to date in place, so that focus, scroll and what is being typed survive a refresh.

export function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.hasAttribute("data-keep")) return;
  const chosen = fresh.nodeName === "SELECT" ? fresh.value : null;
  copyAttributes(old, fresh);
  copyChildren(old, fresh);
  if (chosen !== null && old.form?.hasAttribute("data-filter")) old.value = chosen;
}

function copyAttributes(old, fresh) {
  for (const { name } of [...old.attributes]) {
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}

const idOf = (node) => node.getAttribute?.("id") ?? null;

function copyChildren(old, fresh) {
  let next = old.firstChild;
  for (const child of [...fresh.childNodes]) {
    let twin = next;
    while (idOf(child) && twin && idOf(twin) !== idOf(child)) twin = twin.nextSibling;
    if (twin?.nodeName !== child.nodeName || idOf(twin) !== idOf(child)) {
      old.insertBefore(child, next);
      continue;
    }
    removeUntil(next, twin);
    morph(twin, child);
    next = twin.nextSibling;
  }
  removeUntil(next, null);
}

function removeUntil(node, end) {
  while (node !== end) {
    const following = node.nextSibling;
    node.remove();
    node = following;
  }
}
