// The page as a reader has it, as HTML. Runs in a world of its own, out of the page's reach.
//
// Shadow roots, slots and same-origin frames are laid out in place. What Chrome does not show is
// left out, unless a control on the page reveals it. Reading never changes the page.
(controls, showing, layout, tags, frames, tables, tabs, panels, pagers, rows, marks, limit) => {
  const set = (words) => new Set(words.split(" "));
  const VOID = set("area base br col embed hr img input link meta source track wbr");
  const DROPPED = set("style noscript template noembed noframes path defs plaintext");
  const UNSTYLED = set("head title meta link base script source track option optgroup br wbr");
  const LOADING = /^\s*(loading|please wait|fetching|wird geladen|chargement|cargando|로딩|불러오는|加载中|読み込み中)[^.…]{0,30}[.…]*\s*$/i;
  const PLACEHOLDER = /(skeleton|shimmer|spinner)([\s_-]|$)/i;

  const out = [], blending = [], texts = [];
  let size = 0, shownLetters = 0, loading = false, omitted = null;
  const emit = (text) => { out.push(text); size += text.length; };
  const ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"};
  const escaped = (text) => text.replace(/[&<>"]/g, (each) => ESCAPES[each]);
  // A form's fields shadow its properties, so these go through the prototype.
  const attribute = (element, name) => Element.prototype.getAttribute.call(element, name) ?? "";
  const property = (owner, name) => {
    const {get} = Object.getOwnPropertyDescriptor(owner.prototype, name);
    return (node) => get.call(node);
  };
  const childrenOf = property(Node, "childNodes"), attributesOf = property(Element, "attributes");
  const typeOf = property(Node, "nodeType"), nameOf = property(Element, "localName");
  const closedRoots = globalThis[Symbol.for("closed")];  // See shadows.py.
  const holderOf = (element) => element.shadowRoot ?? closedRoots?.get(element) ?? element;

  // What looks around an element meets forms too, where a field named "children" hides the real ones.
  const isShadowing = (field) => [field.name, field.id].some((name) => name in HTMLElement.prototype);
  const nearForms = (look, otherwise) => (...values) => {
    try {
      return look(...values);
    } catch (error) {
      if ([...document.querySelectorAll("form *, [form]")].some(isShadowing)) return otherwise;
      throw error;
    }
  };

  const revealing = controls(attribute, holderOf), {OVERLAY} = revealing;
  const undeclared = nearForms(tabs, {roles: new Map(), unmade: new Map()})(revealing);
  const isRevealable = nearForms((element) => revealing.isRevealable(element, undeclared.roles.get(element)), false);
  const controlBeside = nearForms(revealing.controlBeside, false);
  const {isHidden, within, backdrops, standsOut, isCovered} = showing(attribute, nameOf, {OVERLAY, controlBeside, isRevealable});
  const {roleOf, rowEnds, ...tabular} = tables();
  const hasRole = (element) => tabular.roles.has(element) || undeclared.roles.has(element);
  const anyRoleOf = (element, ...looks) => undeclared.roles.get(element) ?? roleOf(element, ...looks);
  const {isLetter, tagOf} = tags(), anyTagOf = nearForms(tagOf, {});
  const {told, gapsAround, drawnAround, isAGlyph} = layout(attribute, nearForms(anyRoleOf, false), isLetter);

  // A spinner or a grey box, where the content belongs.
  const isPlaceholder = (element) =>
    (PLACEHOLDER.test(attribute(element, "class"))
      || (attribute(element, "role") === "progressbar" && !attribute(element, "aria-valuenow")))
    && element.clientHeight > 0 && !element.textContent.trim()
    && element.closest("main, article, [role=main]") && !element.closest("figure, picture, aside, button");

  const openTag = (element, name, around, extra = "") => {
    let tag = `<${name}${extra}`;
    for (let {name: key, value} of attributesOf(element)) {
      // Chrome has applied these, and a field's value may be what a person typed.
      if (/^(hidden|style|srcdoc|on\w+)$|[^\w:.-]/.test(key) || value.startsWith("data:")) continue;
      if (key === "value" && name === "input" && !/^(submit|button)$/.test(element.type)) continue;
      if (key === "aria-hidden" && around.revealed) continue;
      if (around.framed && (key === "href" || key === "src")) value = URL.parse(value, element.baseURI)?.href ?? value;
      tag += ` ${key}="${escaped(value)}"`;
    }
    emit(`${tag}>`);
  };

  const {sourceOf, fillsWindow, isUnloaded, isAnError} = frames();
  const writeFrame = (frame, around) => {
    const body = isUnloaded(frame) ? null : frame.contentDocument?.body, name = body || frame.srcdoc ? "div" : "iframe";
    const large = name === "iframe" && around.legible && !around.faded && fillsWindow(frame);
    openTag(frame, name, large ? {...around, framed: true} : around, large ? " data-fills-window" : "");
    if (body && !isAnError(body.ownerDocument)) write(body, {...around, framed: true, clippedBelow: Infinity, background: null});
    else if (frame.srcdoc) emit(sourceOf(frame));
    emit(`</${name}>`);
  };

  const paged = nearForms(pagers, [])(revealing), bars = new Set(paged.map(({bar}) => bar));
  const recycling = nearForms(rows, {parts: [], isCutShort: false})(revealing, (grid) => paged.some(({table}) => table.contains(grid)));
  const closed = nearForms(panels, [])(revealing, undeclared.unmade);
  const {isAnchor, mark, publish} = marks({panel: closed, pager: paged, rows: recycling.parts}, emit);

  const write = (node, around) => {
    if (rowEnds.has(node)) {
      emit(rowEnds.get(node)[0]);
      writeNode(node, around);
      return emit(rowEnds.get(node)[1]);
    }
    if (!isAnchor(node)) return writeNode(node, around);
    mark(node, "before", around);
    mark(node, "instead", around, () => writeNode(node, around));
    mark(node, "after", around);
  };

  const writeNode = (node, around) => {
    if (size > limit || node === omitted || bars.has(node)) return;
    if (typeOf(node) === Node.TEXT_NODE) return writeText(node, around);
    if (typeOf(node) !== Node.ELEMENT_NODE) return;
    const name = nameOf(node);
    // A glyph of a drawn formula says which character it is.
    if (name === "path" && attribute(node, "data-c")) return emit(`<path data-c="${escaped(attribute(node, "data-c"))}"/>`);
    if (DROPPED.has(name) || (around.framed && /^(script|title|meta|base|link)$/.test(name))) return;
    if (name === "script") return writeScript(node, around);
    // A formula is often drawn from spans, with its MathML kept out of sight beside them.
    if (name === "math") return emit(node.outerHTML);
    if (UNSTYLED.has(name)) return writeElement(node, {name}, {...around, legible: true, blends: false});
    const style = getComputedStyle(node), inner = ifShown(node, name, style, around);
    if (inner) writeElement(node, settingOf(node, name, style, around, inner), inner);
  };

  const writeText = (node, around) => {
    const letters = node.data.trim().length;
    if (!around.legible && letters) return;
    if (around.blends && letters) return void blending.push([out.push("") - 1, node, around]);
    shownLetters += letters;
    if (letters) texts.push([out.length, node, around]);
    loading ||= !around.revealed && !around.faded && node.data.length < 60 && LOADING.test(node.data);
    emit(around.breaks ? escaped(node.data).replaceAll("\n", "<br>") : escaped(node.data));
  };

  // The judge knows checks and shells by their scripts, and metadata is in JSON-LD.
  const writeScript = (script, around) => {
    openTag(script, "script", around);
    const text = /json/.test(script.type) ? script.textContent : script.textContent.slice(0, 20000);
    emit(`${text.replace(/<(?=\/script|!--)/gi, "\\u003c")}</script>`);
  };

  // What an element's children inherit, or null if no reader gets to see it.
  const ifShown = (element, name, style, around) => {
    // A task's box is often drawn by a style sheet, over the real one.
    const isATask = name === "input" && element.type === "checkbox" && element.disabled;
    const hidden = name !== "html" && !isATask && isHidden(element, style, around)
      && !(style.display !== "none" && element.querySelector(":scope > math"));
    const revealed = (hidden || (style.visibility !== "visible" && around.legible)) && isRevealable(element);
    if (hidden && !revealed) {
      // Its scripts and metadata still say what the page is.
      for (const each of element.querySelectorAll("script, meta")) write(each, around);
      return null;
    }
    if (isAGlyph(element, style)) return null;
    const inner = within(element, style, around, revealed);
    if (name === "details" && !element.open) inner.revealed = true;
    loading ||= !inner.revealed
      && (attribute(element, "aria-busy") === "true" || (inner.legible && !inner.faded && !!isPlaceholder(element)));
    return inner;
  };

  // How an element is written: its tag, the attributes to add, the gaps around it, and a block inside it.
  const settingOf = (element, ownName, style, around, inner) => {
    // What has a role, such as a table's cell, is that already.
    const {name = ownName, joins, isAPiece, holdsALine} = hasRole(element) ? {} : anyTagOf(element, ownName, style, around);
    Object.assign(inner, {tag: name, isALine: around.isALine || holdsALine});
    const extra = told(element, name, style);
    if (inner.code) return {name, extra};
    if (joins || !/^(block|flex|grid|list-item)$/.test(style.display)) return {name, extra, gaps: gapsAround(element, name, style)};
    const least = name.includes("-") ? 1 : name === "span" && !isAPiece && !element.closest("a, h1, h2, h3, td, th") && 80;
    const block = least && [...holderOf(element).childNodes].some((child) => child.data?.trim().length >= least);
    const fillsItsLine = name === "span" && !element.previousSibling && !element.nextSibling && element.parentElement?.localName === "div";
    return {name, extra, block, gaps: fillsItsLine ? undefined : [" ", " "]};
  };

  const writeElement = (element, {name, extra, block, gaps = ["", ""]}, inner) => {
    if (gaps[0]) emit(gaps[0]);
    const isFrame = name === "iframe" || name === "frame"
      || (name === "object" && element.contentDocument?.contentType === "text/html");
    if (isFrame) return writeFrame(element, inner);
    if (name === "frameset" || (inner.framed && name === "body")) name = "div";
    if (name !== "slot") openTag(element, name, inner, extra);
    if (VOID.has(name)) return;
    if (name === "pre") emit("\n");  // The parser drops the first one.
    if (block) emit("<div>");
    const drawn = inner.legible && name !== "textarea" && !UNSTYLED.has(name) ? drawnAround(element) : [];
    if (drawn[0]) emit(escaped(drawn[0]));
    const assigned = name === "slot" ? element.assignedNodes?.() : null;
    if (name !== "textarea") {
      const children = assigned?.length ? assigned : childrenOf(holderOf(element));
      if (isAnchor(element)) mark(element, "inside", inner, () => children.forEach((child) => write(child, inner)));
      else for (const child of children) write(child, inner);
    } else if (element.readOnly && inner.legible) emit(escaped(element.value));
    if (drawn[1]) emit(escaped(drawn[1]));
    if (block) emit("</div>");
    if (name !== "slot") emit(`</${name}>${gaps[1]}`);
  };

  if (!/^https?:$/.test(location.protocol)) return null;
  emit("<!doctype html>");
  const page = {background: "rgb(255, 255, 255)", clippedBelow: Infinity, legible: true};
  if (document.documentElement) write(document.documentElement, page);
  // Text in the colour of its background is hidden. But where that would be most of the page,
  // the background is something that styles do not tell, such as a dark theme or a film.
  const most = blending.reduce((sum, [, node]) => sum + node.data.trim().length, 0) > shownLetters;
  const behind = blending.length && !most ? backdrops() : [];
  for (const [place, node, around] of blending) {
    if (!most && !standsOut(node, around.background, behind)) continue;
    out[place] = escaped(node.data);
    texts.push([place, node, around]);
  }
  if (size > limit) return "too_large";
  publish(({opened, around, control, side}) => {
    out.length = blending.length = 0;
    omitted = side === "instead" && control;
    for (const node of opened()) write(node, {...around, clippedBelow: Infinity, revealed: side !== "inside"});
    if (most) for (const [place, node] of blending) out[place] = escaped(node.data);
    return size > limit ? null : out.join("").toWellFormed();
  });
  const html = out.join("").toWellFormed();
  const covered = texts.filter(([, node, around]) => isCovered(node, around));
  for (const [place] of covered) out[place] = "";
  const uncovered = covered.length ? out.join("").toWellFormed() : null;
  return {url: location.href, html, uncovered, loading, cut: recycling.isCutShort};
}
