"""What is run in a page to read it. Both see through open shadow roots."""

# The length of all the text, and the words of what is not a menu or a banner.
MEASURE = """(() => {
  const unseen = 'script, style, noscript, template, svg';
  const around = 'nav, header, footer, aside, dialog, a, button, [role=navigation], [role=dialog], [aria-busy=true],'
    + '[id*=cookie i], [class*=cookie i], [id*=consent i], [class*=consent i]';
  let length = 0, text = '', main = null;
  const waiting = document.body ? [[document.body, true]] : [];
  while (waiting.length) {
    let [node, counts] = waiting.pop();
    if (node.nodeType === Node.TEXT_NODE) {
      length += node.length;
      if (counts && text.length < 5000 && node.data.trim()) text += ' ' + node.data;
    } else if (node.nodeType === Node.ELEMENT_NODE && !node.matches(unseen)) {
      counts &&= node === document.body || !node.matches(around);
      if (!main && node.matches('main, [role=main]')) main = node;
      for (const child of node.childNodes) waiting.push([child, counts]);
      for (const child of node.shadowRoot?.childNodes ?? []) waiting.push([child, counts]);
    }
  }
  const words = (text.match(/[\\u3040-\\u9fff]{1,2}|[\\p{L}\\p{N}]+/gu) ?? []).length;
  const promised = /\\b(loading|please wait|chargement|redirecting|just a moment|checking your)\\b/i;
  const hollow = main && !main.textContent.trim() && ![...main.querySelectorAll('*')].some(each => each.shadowRoot);
  const unfinished = hollow || (words < 30 ? promised.test(text) : main?.textContent.length < 40);
  return {length, words: unfinished ? 0 : words};
})()"""

# Takes the most characters that are wanted. The copy is made in a document that runs no script.
SNAPSHOT = """(most => {
  const inert = document.implementation.createHTMLDocument('');
  const flat = node => {
    const copy = inert.importNode(node, node.localName === 'template');
    const assigned = node.localName === 'slot' ? node.assignedNodes() : [];
    for (const child of assigned.length ? assigned : (node.shadowRoot ?? node).childNodes) copy.append(flat(child));
    return copy;
  };
  const hasShadows = [...document.querySelectorAll('*')].some(element => element.shadowRoot);
  const root = document.documentElement;
  const html = root ? (hasShadows ? flat(root) : root).outerHTML : '';
  return {url: location.href, html: html.slice(0, most + 1).toWellFormed()};
})"""
