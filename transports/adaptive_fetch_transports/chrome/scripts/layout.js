// What the styles say about how a text is set, passed on to extraction, which has no style sheet.
(attribute, roleOf, isLetter) => {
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

  // A short line in large bold type, over a text in smaller type.
  const LEAST_HEADING = 20, LEAST_SECTION = 40;  // Pixels; characters.
  const levelOf = (element, name, style) => {
    const size = parseFloat(style.fontSize), below = element.nextElementSibling;
    const isOne = size >= LEAST_HEADING && style.fontWeight >= 600 && (name === "div" || name === "p") && !element.firstElementChild
      && /^\s*\p{L}[^]{0,99}(?<![.。\s])\s*$/u.test(element.textContent) && below?.textContent.length >= LEAST_SECTION
      && parseFloat(getComputedStyle(below).fontSize) < size * 0.85 && !element.closest("a, button, li, nav, header, footer");
    return isOne && (size >= 24 ? 2 : 3);
  };

  // The attributes to add to an element's tag.
  const told = (element, name, style) => {
    const styles = TOLD_STYLES.filter(([, applies]) => applies(style, name, element)).map(([text]) => text);
    const styled = styles.length ? ` style="${styles.join(";")}"` : "";
    if (attribute(element, "role")) return styled;
    const role = roleOf(element, name, style), level = !role && levelOf(element, name, style);
    return styled + (role ? ` role="${role}"` : level ? ` role="heading" aria-level="${level}"` : "");
  };

  // A margin or a padding as wide as a space parts an element from the word that it touches.
  const touches = (node, edge) => node && (node.nodeType !== Node.TEXT_NODE || edge.test(node.data));
  const gapsAround = (element, name, style) => {
    const before = touches(element.previousSibling, /[\p{L}\p{N}:]$/u), after = touches(element.nextSibling, /^[\p{L}\p{N}]/u);
    if (!(before || after) || !style.display.startsWith("inline") || /^(sup|sub)$/.test(name)
      || style.verticalAlign === "super" || !element.firstChild) return ["", ""];
    // A large initial, or one of a word's letters.
    if (isLetter(element) && !(element.nextSibling?.firstChild?.length > 2)) return ["", ""];
    const space = parseFloat(style.fontSize) / 4;
    // A highlight within a word has a little padding too.
    const label = style.display === "inline-flex" && element.firstElementChild ? getComputedStyle(element.firstElementChild) : style;
    const padding = (side) => Math.max(...[style, label].map((each) => parseFloat(each[`padding${side}`])));
    const gap = (side) => parseFloat(style[`margin${side}`]) + padding(side) / 1.5 >= space ? " " : "";
    const [start, end] = style.direction === "rtl" ? ["Right", "Left"] : ["Left", "Right"];
    return [before ? gap(start) : "", after ? gap(end) : ""];
  };

  // An icon font draws a word such as "expand_more" as one picture.
  const ICONS = /^[^,]*(icons|\bicon(font)?\b|awesome|symbols)/i;
  const isAGlyph = (element, style) => /^[a-z][a-z\d_]*$/.test(element.firstChild?.data ?? "")
    && !element.firstChild.nextSibling && ICONS.test(style.fontFamily)
    && !ICONS.test(getComputedStyle(element.ownerDocument.body ?? element).fontFamily);

  // What a style sheet writes before and after an element: its whole text, if it is an empty one amid
  // words or in a cell, or the sign or unit of its figure. A lone letter is as likely an icon font's.
  const WORDS = /\p{N}|\p{L}{2}/u, SIGN = /^ ?(?:[\p{Sc}%°+−-]|\p{L}{2,4}) ?$/u, FIGURE = /^\s*\d[\d., ]{0,15}\s*$/;
  const drawnAround = (element) => {
    const isAmidWords = () => [element.previousSibling, element.nextSibling].some((node) => node?.data?.trim());
    const wanted = element.firstChild ? !element.firstChild.nextSibling && FIGURE.test(element.firstChild.data) && SIGN
      : (isAmidWords() || element.matches("td, td > :only-child")) && WORDS;
    if (!wanted) return ["", ""];
    return ["::before", "::after"].map((name) => {
      const style = getComputedStyle(element, name), text = /^"([^"\\]*)"$/.exec(style.content)?.[1] ?? "";
      const shows = style.display.startsWith("inline") && style.visibility === "visible" && style.opacity !== "0";
      return shows && wanted.test(text) && !ICONS.test(style.fontFamily) ? text : "";
    });
  };

  return {told, gapsAround, drawnAround, isAGlyph};
}
