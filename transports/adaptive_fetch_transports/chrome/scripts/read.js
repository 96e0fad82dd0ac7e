// The page as a reader has it, as HTML. Runs in a world of its own, out of the page's reach.
//
// Shadow roots, slots and same-origin frames are laid out in place. What Chrome does not show is
// left out, unless a control on the page reveals it. Reading never changes the page.
(controls, showing, layout, tags, tables, tabs, panels, pagers, rows, marks, limit) => {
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

  const revealing = controls(attribute), {OVERLAY} = revealing;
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

  // A sandbox hides a frame's document, so its source has to do.
  const sourceOf = (frame) => {
    try {
      const trusted = trustedTypes.createPolicy("adaptive-fetch", {createHTML: (html) => html});
      const {body} = new DOMParser().parseFromString(trusted.createHTML(frame.srcdoc), "text/html");
      for (const each of body.querySelectorAll("script, style, noscript")) each.remove();
      return body.innerHTML;
    } catch {
      return "";  // The page's policy lets nobody parse HTML.
    }
  };

  // Such a frame may be all that the page is for. See ladder/browser/frames.py.
  const fillsWindow = (frame) => {
    const {left, right, top, bottom} = frame.getBoundingClientRect();
    const width = Math.min(right, innerWidth) - Math.max(left, 0);
    const height = Math.min(bottom + scrollY, innerHeight) - Math.max(top + scrollY, 0);  // As at first.
    return width > 0 && width * height > innerWidth * innerHeight / 2;
  };

  // Until its page comes, even another origin's frame holds a blank document of ours.
  const isUnloaded = ({contentDocument: inner, src}) =>
    inner?.URL === "about:blank" && !inner.body?.firstChild && /^https?:/.test(src);

  // A widget's "Not Found" is neither the page's text nor its verdict.
  const isAnError = ({defaultView}) => defaultView?.performance.getEntriesByType("navigation")[0]?.responseStatus >= 400;

  const writeFrame = (frame, around) => {
    const body = isUnloaded(frame) ? null : frame.contentDocument?.body, name = body || frame.srcdoc ? "div" : "iframe";
    const large = name === "iframe" && around.legible && !around.faded && fillsWindow(frame);
    openTag(frame, name, large ? {...around, framed: true} : around, large ? " data-fills-window" : "");
    if (body && !isAnError(body.ownerDocument)) write(body, {...around, framed: true, clippedBelow: Infinity, background: null});
    else if (frame.srcdoc) emit(sourceOf(frame));
    emit(`</${name}>`);
  };

  const recycling = rows(), paged = nearForms(pagers, [])(revealing), bars = new Set(paged.map(({bar}) => bar));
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
    if (typeOf(node) === Node.TEXT_NODE) {
      const letters = node.data.trim().length;
      if (!around.legible && letters) return;
      if (around.blends && letters) return void blending.push([out.push("") - 1, node, around]);
      shownLetters += letters;
      if (letters) texts.push([out.length, node, around]);
      loading ||= !around.revealed && !around.faded && node.data.length < 60 && LOADING.test(node.data);
      return emit(around.breaks ? escaped(node.data).replaceAll("\n", "<br>") : escaped(node.data));
    }
    if (typeOf(node) !== Node.ELEMENT_NODE) return;
    let name = nameOf(node);
    // A glyph of a drawn formula says which character it is.
    if (name === "path" && attribute(node, "data-c")) return emit(`<path data-c="${escaped(attribute(node, "data-c"))}"/>`);
    if (DROPPED.has(name) || (around.framed && /^(script|title|meta|base|link)$/.test(name))) return;
    if (name === "script") {
      openTag(node, name, around);
      // The judge knows checks and shells by their scripts, and metadata is in JSON-LD.
      const text = /json/.test(node.type) ? node.textContent : node.textContent.slice(0, 20000);
      return emit(`${text.replace(/<(?=\/script|!--)/gi, "\\u003c")}</script>`);
    }
    // A formula is often drawn from spans, with its MathML kept out of sight beside them.
    if (name === "math") return emit(node.outerHTML);
    let inner = UNSTYLED.has(name) ? {...around, legible: true, blends: false} : around, block = false, gaps = ["", ""], extra = "";
    if (!UNSTYLED.has(name)) {
      const style = getComputedStyle(node);
      // A task's box is often drawn by a style sheet, over the real one.
      const isATask = name === "input" && node.type === "checkbox" && node.disabled;
      const hidden = name !== "html" && !isATask && isHidden(node, style, around)
        && !(style.display !== "none" && node.querySelector(":scope > math"));
      const unseen = hidden || (style.visibility !== "visible" && around.legible);
      const revealed = unseen && isRevealable(node);
      if (hidden && !revealed) {
        // Its scripts and metadata still say what the page is.
        for (const each of node.querySelectorAll("script, meta")) write(each, around);
        return;
      }
      if (isAGlyph(node, style)) return;
      inner = within(node, style, around, revealed);
      if (name === "details" && !node.open) inner.revealed = true;
      loading ||= !inner.revealed
        && (attribute(node, "aria-busy") === "true" || (inner.legible && !inner.faded && !!isPlaceholder(node)));
      // What has a role, such as a table's cell, is that already.
      const tag = hasRole(node) ? {} : anyTagOf(node, name, style, around);
      inner.tag = name = tag.name ?? name;
      inner.isALine = around.isALine || tag.holdsALine;
      const apart = !inner.code && !tag.joins && /^(block|flex|grid|list-item)$/.test(style.display);
      const least = name.includes("-") ? 1 : name === "span" && apart && !tag.isAPiece && !node.closest("a, h1, h2, h3, td, th") && 80;
      block = apart && least
        && [...holderOf(node).childNodes].some((child) => child.data?.trim().length >= least);
      extra = told(node, name, style);
      const fillsItsLine = !node.previousSibling && !node.nextSibling && node.parentElement?.localName === "div";
      if (apart) gaps = fillsItsLine && name === "span" ? gaps : [" ", " "];
      else if (!inner.code) gaps = gapsAround(node, name, style);
    }
    if (gaps[0]) emit(gaps[0]);
    const isFrame = name === "iframe" || name === "frame"
      || (name === "object" && node.contentDocument?.contentType === "text/html");
    if (isFrame) return writeFrame(node, inner);
    if (name === "frameset" || (around.framed && name === "body")) name = "div";
    if (name !== "slot") openTag(node, name, inner, extra);
    if (VOID.has(name)) return;
    if (name === "pre") emit("\n");  // The parser drops the first one.
    if (block) emit("<div>");
    const drawn = inner.legible && name !== "textarea" && !UNSTYLED.has(name) ? drawnAround(node) : [];
    if (drawn[0]) emit(escaped(drawn[0]));
    const assigned = name === "slot" ? node.assignedNodes?.() : null;
    if (name !== "textarea") {
      const children = assigned?.length ? assigned : childrenOf(holderOf(node));
      if (isAnchor(node)) mark(node, "inside", inner, () => children.forEach((child) => write(child, inner)));
      else for (const child of children) write(child, inner);
    } else if (node.readOnly && inner.legible) emit(escaped(node.value));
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
