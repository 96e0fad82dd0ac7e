// What the styles say about how a text is set, passed on to extraction, which has no style sheet.
(attribute) => {
  const isMonospaced = (style) => /mono|consolas|courier|menlo/i.test(style.fontFamily);
  // The styles that give a text a meaning, for extraction to read.
  const TOLD_STYLES = [
    ["position:fixed", (style) => style.position === "fixed"],
    ["text-decoration:line-through", (style) => style.textDecorationLine.includes("line-through")],
    ["font-family:monospace;white-space:pre", (style) => style.whiteSpace === "pre"
      && style.display === "block" && isMonospaced(style)],
    ["font-family:monospace", (style, name, element) => element.firstElementChild?.localName === "br" && isMonospaced(style)],
    ["vertical-align:super", (style, name) => name === "span" && style.verticalAlign === "super"],
    ["display:inline", (style, name) => name === "div" && style.display === "inline"],
  ];

  // A table with cells but no rows is a page's columns.
  const ROLES = {"table-row": "row", "table-cell": "cell"};
  const roleOf = (element, style) => style.display !== "table" ? ROLES[style.display]
    : element.firstElementChild && /^table-(row|.*-group)$/.test(getComputedStyle(element.firstElementChild).display) && "table";

  // The attributes to add to an element's tag.
  const told = (element, name, style) => {
    const styles = TOLD_STYLES.filter(([, applies]) => applies(style, name, element)).map(([text]) => text);
    const role = name === "div" && !attribute(element, "role") && roleOf(element, style);
    return (styles.length ? ` style="${styles.join(";")}"` : "") + (role ? ` role="${role}"` : "");
  };

  // Animations put each letter or word of a line in a box of its own.
  const isLetter = (node) => node?.firstChild?.length <= 2 && /^[^\s\d]$/u.test(node.textContent);
  const isPartOfLine = (element, name, style) => {
    if (name !== "div" && name !== "span") return false;
    const beside = [element.previousSibling, element.nextSibling], inline = style.display.startsWith("inline");
    if (!beside.some((node) => node?.data === " " || node?.firstChild?.length <= 2)) return false;
    return isLetter(element)
      ? inline || beside.some((node) => isLetter(node) && node.offsetTop === element.offsetTop)
      : inline && beside.some((node) => node?.data === " ") && /^\S{1,30}$/.test(element.textContent);
  };

  // A margin or a padding as wide as a space parts an element from the word that it touches.
  const touches = (node, edge) => node && (node.nodeType !== Node.TEXT_NODE || edge.test(node.data));
  const gapsAround = (element, name, style) => {
    const before = touches(element.previousSibling, /[\p{L}\p{N}:]$/u), after = touches(element.nextSibling, /^[\p{L}\p{N}]/u);
    if (!(before || after) || !style.display.startsWith("inline") || /^(sup|sub)$/.test(name)
      || style.verticalAlign === "super" || !element.firstChild || isLetter(element)) return ["", ""];
    const space = parseFloat(style.fontSize) / 4;
    // A highlight within a word has a little padding too.
    const gap = (side) => parseFloat(style[`margin${side}`]) + parseFloat(style[`padding${side}`]) / 1.5 >= space ? " " : "";
    const [start, end] = style.direction === "rtl" ? ["Right", "Left"] : ["Left", "Right"];
    return [before ? gap(start) : "", after ? gap(end) : ""];
  };

  // An icon font draws a word such as "expand_more" as one picture.
  const ICONS = /^[^,]*(icon|awesome|material symbols|glyph)/i;
  const isAGlyph = (element, style) => /^[a-z][a-z\d_]*$/.test(element.firstChild?.data ?? "")
    && !element.firstChild.nextSibling && ICONS.test(style.fontFamily);

  // What a style sheet writes into an empty element amid words, or into an empty cell. One letter
  // by itself is as likely an icon font's.
  const drawnText = (element) => {
    if (element.firstChild) return "";
    const isAmidWords = [element.previousSibling, element.nextSibling].some((node) => node?.data?.trim());
    if (!isAmidWords && !element.matches("td, td > :only-child")) return "";
    const text = ["::before", "::after"].map((name) => getComputedStyle(element, name))
      .filter((style) => style.display.startsWith("inline") && style.visibility === "visible" && style.opacity !== "0"
        && !ICONS.test(style.fontFamily))
      .map((style) => /^"([^"\\]*)"$/.exec(style.content)?.[1] ?? "").join("");
    return /\p{N}|\p{L}{2}/u.test(text) ? text : "";
  };

  return {told, isPartOfLine, gapsAround, drawnText, isAGlyph};
}
