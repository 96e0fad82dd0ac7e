// The tag that says how an element is laid out, where its own does not. A part of read.js.
//
// Extraction knows lines and blocks by their tags. A script may also nest elements in ways that the
// parser would undo, such as a <div> in a paragraph or a row that is no <tr>.
() => {
  const TEXT = "p, h1, h2, h3, h4, h5, h6", BOX = /^(div|p|h[1-6])$/, IN_TABLE = /^(table|thead|tbody|tfoot|tr)$/;
  const LONGEST_PIECE = 200, LONGEST_LABEL = 60;

  const beside = (element) => [element.previousSibling, element.nextSibling];
  const isInline = (style) => style.display.startsWith("inline");
  const isOneLine = (element, style) => element.offsetHeight < 2.2 * parseFloat(style.fontSize);

  // Animations put each letter or word of a line in a box of its own.
  const isLetter = (node) => node?.firstChild?.length <= 2 && /^[^\s\d]$/u.test(node.textContent);
  const isWord = (element) => /^\S{1,30}$/.test(element.textContent);
  const isSplitOff = (element, style) => {
    const others = beside(element), isSpaced = others.some((node) => node?.data === " ");
    if (!isSpaced && !others.some((node) => node?.firstChild?.length <= 2)) return false;
    return isLetter(element)
      ? isInline(style) || others.some((node) => isLetter(node) && node.offsetTop === element.offsetTop)
      : isInline(style) && isSpaced && isWord(element);
  };

  // They do the same with each line of a text, as it happens to wrap.
  const isAWrappedLine = (element, style) => {
    const text = element.parentElement?.closest(`${TEXT}, [aria-label]`);
    return !!text && isOneLine(element, style)
      && (text.ariaLabel ? element.ariaHidden === "true" && text.ariaLabel.includes(element.textContent.trim())
        : /line|split|mask/i.test(element.className + element.firstElementChild?.className));
  };

  // Such as a term with a tooltip.
  const isAmidWords = (element, name, style) => isInline(style) && (element.parentElement?.closest(TEXT)
    || (!name.startsWith("h") && element.textContent.length <= LONGEST_PIECE && beside(element).some((node) => node?.data?.trim()))
    || (name === "div" && isWord(element) && isInline(getComputedStyle(element.parentElement ?? element))));

  // A bullet beside its item, a label and its figure, or the words of a sentence.
  const isARowOfPieces = (box, style) => {
    if (style.display !== "flex" || style.flexDirection !== "row" || box.childElementCount < 2 || box.role) return false;
    const pieces = [...box.children];
    if (!pieces.every((each) => /^(div|p)$/.test(each.localName) && !each.firstElementChild && each.firstChild)) return false;
    const texts = pieces.map((each) => each.textContent.trim());
    if (texts.length > 3) return pieces.every(isWord) && /\p{L}[.!?]$/u.test(texts.at(-1));
    return /^[•·◦▪✓✔–-]$/.test(texts[0])
      || (texts.every((text) => text.length <= LONGEST_LABEL) && texts.filter((text) => /\d/.test(text)).length === 1);
  };

  // Highlighters part their lines by a style, with or without line ends.
  const isALineOfCode = (element, style) => /^(block|flex|grid)$/.test(style.display) && element.parentElement?.matches("pre, pre > code")
    && element.offsetWidth > element.parentElement.clientWidth / 2 && !element.querySelector("br")
    && !element.textContent.endsWith("\n") && !beside(element).some((node) => node?.data?.includes("\n"));

  const inTable = (name, {display}, outer) => {
    if (IN_TABLE.test(outer)) return {"table-row": "tr", "table-cell": "td", "table-row-group": "tbody"}[display] ?? name;
    return /^table(-row|-cell|-.*-group)?$/.test(display) && name.includes("-") ? "div" : name;
  };

  // Answers with the tag's `name`. Nothing parts one that `joins` from its neighbours, and only a space one
  // that `isAPiece` of a line. All the boxes in one that `holdsALine` are such pieces.
  const tagOf = (element, name, style, around) => {
    if (around.code) return {name: name === "span" && isALineOfCode(element, style) ? "div" : name};
    if (style.display.startsWith("table") && !/^(t(able|head|body|foot|[rdh])|caption|col|colgroup)$/.test(name)) {
      return {name: style.display === "table" && element.querySelector(":scope > tr") ? "table" : inTable(name, style, around.tag)};
    }
    if (style.display === "list-item" && (name === "div" || name.includes("-")) && style.listStyleType !== "none") return {name: "li"};
    const isABox = BOX.test(name);
    if (!isABox && name !== "span") return {name};
    if (isSplitOff(element, style) && (name === "div" || name === "span")) return {name: "span", joins: true};
    if ((isABox || style.display !== "inline") && isAmidWords(element, name, style)) {
      return {name: "span", holdsALine: isOneLine(element, style)};
    }
    if (isABox && (around.isALine || (name === "div" && isAWrappedLine(element, style)))) return {name: "span", isAPiece: true};
    return {name, holdsALine: isABox && isARowOfPieces(element, style)};
  };

  return {isLetter, tagOf};
}
