// Counts a page's text as it changes, and notes in `progress` when it grows. A part of watch.js.
({now, progress, heard}) => {
  const SENTENCE = 20;
  const {Map, Set, MutationObserver} = window;  // Pages replace these, so keep Chrome's own.

  const closed = new Map();  // Each closed shadow root, by its host.
  const seenText = new Set();
  let mostLetters = 0;

  const textOf = (node) => {
    if (node.nodeType === 3) {
      return /^(script|style|title)$/.test(node.parentNode?.localName) ? "" : node.data;
    }
    if (node.nodeType !== 1 || /^(script|style|noscript)$/.test(node.localName)) return "";
    let text = "";
    for (let child = node.firstChild; child; child = child.nextSibling) text += textOf(child);
    const root = node.shadowRoot ?? closed.get(node);
    return root ? text + textOf({nodeType: 1, firstChild: root.firstChild}) : text;
  };
  // Without digits, a clock or a counter is not new text.
  const lettersOf = (text) => text.replace(/[\d\s]+/g, "");

  const observer = new MutationObserver((records) => {
    progress.changes++;
    let novel = false;
    const add = (text) => {
      if (/\p{L}/u.test(text)) heard();
      progress.letters += text.length;
      novel ||= text.length >= SENTENCE || (text !== "" && !seenText.has(text));
      if (text.length < SENTENCE) seenText.add(text);
    };
    const added = new Set(), edited = new Set();
    for (const record of records) {
      if (record.type === "characterData" && !edited.has(record.target)) {
        edited.add(record.target);
        const text = lettersOf(textOf(record.target));
        if (text) progress.letters -= lettersOf(record.oldValue).length;
        add(text);
      }
      for (const node of record.addedNodes) added.add(node);
      for (const node of record.removedNodes) progress.letters -= lettersOf(textOf(node)).length;
    }
    for (const node of added) {
      let parent = node.parentNode;
      while (parent && !added.has(parent)) parent = parent.parentNode;
      if (!parent) add(lettersOf(textOf(node)));
    }
    // A carousel or a ticker swaps its text, but does not add to it.
    if (progress.letters > mostLetters && (novel || progress.letters >= mostLetters + SENTENCE)) {
      progress.growth++;
      progress.grewAt = progress.progressAt = now();
    }
    if (progress.letters > mostLetters) mostLetters = progress.letters;
  });
  const observe = (root) => observer.observe(root, {
    subtree: true, childList: true, attributes: true, characterData: true, characterDataOldValue: true,
  });

  const followDocument = (document) => {
    progress.letters += lettersOf(textOf(document.documentElement ?? {})).length;
    mostLetters = progress.letters;
    progress.changes++;
    progress.progressAt = now();
    observe(document);
  };
  const followRoot = (root) => {
    observe(root);
    if (root.mode === "closed") closed.set(root.host, root);
  };

  return {
    followDocument, followRoot,
    hasWords: (node) => lettersOf(textOf(node)).length > 2,
    hasClosedRoots: () => closed.size > 0,
    closedHosts: () => [...closed.keys()].filter((host) => host.isConnected),
  };
}
