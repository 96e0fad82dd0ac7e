// The page as a reader has it, as HTML. Runs in a world of its own, out of the page's reach.
//
// Shadow roots, slots and same-origin frames are laid out in place. What Chrome does not show is
// left out, unless a control on the page reveals it. The page itself is never changed.
(limit) => {
  const set = (words) => new Set(words.split(" "));
  const VOID = set("area base br col embed hr img input link meta source track wbr");
  const DROPPED = set("style noscript template noembed noframes path defs plaintext");
  const UNSTYLED = set("head title meta link base script source track option optgroup br wbr");
  const OFFER = /subscri|log ?in|sign ?(in|up)|regist|unlock|premium|member|upgrade|abonn|suscri|assin|구독|로그인|订阅|登录|購読|ログイン/i;
  const MORE = /\b(more|expand|show|reveal|full|continue|mehr|weiter\w*|plus|suite|más|mais)\b|더 ?보기|펼치|展开|更多|続き|もっと/i;
  const PANEL = /(^|[\s_-])(tab-?(pane|panel|content)|accordion|collapse|collapsible|spoiler|carousel-item|slide)([\s_-]|$)/i;
  const OVERLAY = /(^|[\s_-])(modal|dialog|popup|overlay|menu|dropdown|navbar|drawer|paywall|premium|locked)([\s_-]|$)/i;
  const LOADING = /^\s*(loading|please wait|fetching|wird geladen|chargement|cargando|로딩|불러오는|加载中|読み込み中)[^.…]{0,30}[.…]*\s*$/i;
  const PLACEHOLDER = /(^|[\s_-])(skeleton|shimmer|spinner)([\s_-]|$)/i;
  const CONTROL = "button, summary, [role=button], [role=tab], [aria-expanded], a[href^='#'], [onclick]";

  const out = [], blending = [], texts = [], covers = [], boxes = [];
  let size = 0, shownLetters = 0, loading = false;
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

  // ---- What a control reveals

  const controlled = new Map();  // For each document or shadow root, the ids that controls name.
  const controlledIn = (root) => {
    if (!controlled.has(root)) {
      const ids = new Set();
      const names = ["aria-controls", "data-target", "data-bs-target", "popovertarget", "href"];
      for (const control of root.querySelectorAll(`${CONTROL}, [aria-controls]`)) {
        if (OFFER.test(control.textContent)) continue;
        for (const name of names) {
          for (const id of attribute(control, name).split(" ")) ids.add(id.replace(/^#/, ""));
        }
      }
      ids.delete("");
      controlled.set(root, ids);
    }
    return controlled.get(root);
  };

  const controlBeside = (element, fits) =>
    [element.previousElementSibling, element.nextElementSibling, element.parentElement?.nextElementSibling]
      .some((near) => {
        if (!near || near.textContent.length > 200 || OFFER.test(near.textContent)) return false;
        const control = near.matches(CONTROL) ? near : near.querySelector(CONTROL);
        return control?.checkVisibility() && fits(control, near);
      });

  const isRevealable = (element) => {
    const role = attribute(element, "role"), classes = attribute(element, "class");
    // A dialog that is not open must not pass for a wall, nor a menu for content.
    if (/dialog|menu|listbox|tooltip/.test(role) || element.localName === "dialog") return false;
    if (OVERLAY.test(classes) || element.querySelector("input[type=password]")) return false;
    return role === "tabpanel" || attribute(element, "hidden") === "until-found" || PANEL.test(classes)
      || controlledIn(element.getRootNode()).has(attribute(element, "id"))
      || controlBeside(element, (control, near) => control.hasAttribute("aria-expanded")
        ? near === element.previousElementSibling && !control.hasAttribute("aria-controls")
        : control.textContent.trim().length < 30 && MORE.test(control.textContent));
  };

  // ---- What Chrome does not show

  const blurs = (filter) => parseFloat(/blur\(([\d.]+)/.exec(filter)?.[1]) >= 2;
  const finalFilter = (element, style) => element.getAnimations()
    .map((each) => each.effect.getKeyframes().at(-1)?.filter).findLast(Boolean) ?? style.filter;

  const isHidden = (element, style, around) => {
    if (style.display === "none" || style.contentVisibility === "hidden") return true;
    if (style.display === "contents" || element === element.ownerDocument.body) return false;
    // What fades or slides in as it scrolls into view starts out transparent.
    const animated = style.animationName !== "none" || parseFloat(style.transitionDuration) > 0;
    const moves = animated || style.transform !== "none" || style.translate !== "none";
    if (style.opacity === "0" && !moves && !element.hasAttribute("data-shows-in-view")) return true;
    if (blurs(animated ? finalFilter(element, style) : style.filter) && style.opacity !== "0") return true;
    const box = element.getBoundingClientRect();
    if (!box.width && !box.height && around.revealed) return false;  // It has no layout yet.
    if (!box.width && element.offsetWidth && !animated) return true;  // It is scaled to nothing.
    const placed = style.position === "absolute" || style.position === "fixed";
    if (!placed && box.height && box.top >= around.clippedBelow) return true;
    const clips = /hidden|clip/.test(style.overflow) && style.display !== "inline" && style.contentVisibility !== "auto";
    return (clips && (box.width <= 1 || box.height <= 1))
      || (placed && /^rect\(([01]px,? ?){4}\)/.test(style.clip))
      || /^inset\((50|100)%/.test(style.clipPath)
      || parseFloat(style.textIndent) <= -999
      || (style.position !== "static" && box.width > 0 && (
        (style.direction === "ltr" && box.right + scrollX < -500 && parseFloat(style.left) < -500)
        || (box.bottom + scrollY < -500 && parseFloat(style.top) < -500)));
  };

  // What an element's children inherit.
  const within = (element, style, around, revealed) => {
    let {background, clippedBelow, foldedBelow} = around;
    // Behind a positioned box there may be a picture, so its background is unknown.
    if (style.position !== "static" || style.display === "grid") background = null;
    if (style.backgroundColor.startsWith("rgb(")) background = style.backgroundColor;
    else if (style.backgroundColor !== "rgba(0, 0, 0, 0)") background = null;
    if (style.backgroundImage !== "none" || style.boxShadow.includes("inset")) background = null;
    boxes.push([element, style]);
    if (style.overflowY !== "visible" || revealed) clippedBelow = Infinity;
    // A box as tall as the window is a page whose scrolling is locked, not a cut.
    if (/hidden|clip/.test(style.overflowY) && !revealed && element.clientHeight < innerHeight * 0.8
        && element.scrollHeight > element.clientHeight + 1 && element !== element.ownerDocument.body
        && style.contentVisibility !== "auto" && element.parentElement) {
      const {bottom} = element.getBoundingClientRect();
      if (controlBeside(element, () => true) || isRevealable(element)) foldedBelow = bottom;
      else clippedBelow = bottom;
    }
    const code = around.code || /^(pre|code|xmp|listing)$/.test(element.localName);
    const painted = around.painted || style.backgroundClip === "text" || style.mixBlendMode !== "normal"
      || element.localName === "svg";
    const outlined = parseFloat(style.webkitTextStrokeWidth) > 0 && style.webkitTextStrokeColor !== style.color;
    const unhidden = around.unhidden
      || (style.visibility !== "visible" && (revealed || attribute(element, "data-shows-in-view") === "unveiled"));
    const legible = (style.visibility === "visible" || unhidden) && parseFloat(style.fontSize) >= 2
      && (painted || outlined || !/^rgba\(.*, 0\)$/.test(style.color));
    return {
      background, clippedBelow, foldedBelow, painted, unhidden, legible, code,
      blends: style.color === background && !painted && !outlined && style.textShadow === "none"
        && style.webkitTextFillColor === background,
      breaks: !code && /^(pre|break-spaces)/.test(style.whiteSpace),
      revealed: revealed || around.revealed, framed: around.framed, faded: style.opacity === "0" || unhidden || around.faded,
      masked: around.masked || style.clipPath !== "none" || style.maskImage !== "none",
      layer: noteCover(element, style) ?? around.layer,
    };
  };

  // ---- What lies behind text that has the colour of its ancestors' background

  const isFilled = (style) => style.backgroundImage !== "none" || style.backgroundColor !== "rgba(0, 0, 0, 0)";
  const boxOf = (node) => {
    const range = node.ownerDocument.createRange();
    range.selectNode(node);
    return range.getBoundingClientRect();
  };

  // Each picture and filled box, with where it lies. A pseudo-element is taken to fill its element.
  const backdrops = () => boxes.flatMap(([element, style]) => {
    const layers = ["::before", "::after"].map((name) => getComputedStyle(element, name))
      .filter((each) => each.content !== "none" && /absolute|fixed/.test(each.position) && isFilled(each));
    const found = layers.map((each) => ({style: each, box: element.getBoundingClientRect()}));
    const isPicture = /^(img|video|canvas|svg|iframe|object|embed)$/.test(nameOf(element));
    if (isPicture || isFilled(style)) found.push({element, style, isPicture, box: element.getBoundingClientRect()});
    return found;
  });

  const standsOut = (node, colour, behind) => {
    const {left, right, top, bottom} = boxOf(node);
    return behind.some(({element, style, isPicture, box}) =>
      (style.position === "fixed" ? !(style.zIndex > 0) && box.height > innerHeight / 2 && box.width > innerWidth / 2
        : left < box.right - 2 && right > box.left + 2 && top < box.bottom - 2 && bottom > box.top + 2)
      && (isPicture || style.backgroundImage !== "none" || style.backgroundColor !== colour)
      && !element?.contains(node));
  };

  // ---- What something lies over
  //
  // A cookie notice covers an article just as a paywall does. Only the judge can tell them apart,
  // so it gets the page both with and without the covered text.

  const noteCover = (element, style) => {
    const fixed = style.position === "fixed";
    if (!fixed && style.position !== "absolute") return null;
    const alpha = Number(/^rgba\(.*, (.*)\)$|\/ (.*)\)$/.exec(style.backgroundColor)?.slice(1).join("") ?? 1);
    const opaque = alpha >= 0.9 || style.backgroundImage !== "none" || blurs(style.backdropFilter);
    if (style.zIndex < 0 || style.visibility !== "visible" || !(opaque || (fixed && alpha))) return null;
    let {left, right, top, bottom, width, height} = element.getBoundingClientRect();
    if (width < 200 || height < 50) return null;
    if (fixed) {  // Taken as it lies with the page at its top.
      const locked = [document.documentElement, document.body]
        .some((each) => each && /hidden|clip/.test(getComputedStyle(each).overflowY));
      const whole = opaque && height > innerHeight * 0.9;
      if (width < innerWidth / 2 || top >= innerHeight || !(locked || whole)) return null;
      // Through a scrim, the start of the page shows above the dialog.
      [top, bottom] = [(opaque ? top : innerHeight / 3) - scrollY, Infinity];
    }
    covers.push({element, left, right, top, bottom});
    return element;
  };

  const isCovered = (node, around) => {
    // At a wall, "Continue reading" leads to the offer and reveals nothing.
    if (around.faded || around.masked || around.revealed) return true;
    if (around.layer || around.framed || !(covers.length || around.foldedBelow)) return false;
    const {left, top, width} = boxOf(node);
    if (top >= around.foldedBelow) return true;
    return width > 0 && covers.some((cover) =>
      left >= cover.left - 1 && left < cover.right && top >= cover.top - 1 && top < cover.bottom);
  };

  // ---- Writing

  // The styles that give a text a meaning, for extraction to read.
  const TOLD_STYLES = [
    ["position:fixed", (style) => style.position === "fixed"],
    ["text-decoration:line-through", (style) => style.textDecorationLine.includes("line-through")],
    ["font-family:monospace;white-space:pre", (style) => style.whiteSpace === "pre"
      && style.display === "block" && /mono|consolas|courier|menlo/i.test(style.fontFamily)],
  ];

  // A spinner or a grey box, where the content belongs.
  const isPlaceholder = (element) =>
    (PLACEHOLDER.test(attribute(element, "class"))
      || (attribute(element, "role") === "progressbar" && !attribute(element, "aria-valuenow")))
    && element.clientHeight > 0 && !element.textContent.trim()
    && element.closest("main, article, [role=main]") && !element.closest("figure, picture, aside, button");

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

  const writeFrame = (frame, around) => {
    const body = frame.contentDocument?.body, name = body || frame.srcdoc ? "div" : "iframe";
    openTag(frame, name, around);
    if (body) write(body, {...around, framed: true, clippedBelow: Infinity, background: null});
    else if (frame.srcdoc) emit(sourceOf(frame));
    emit(`</${name}>`);
  };

  const write = (node, around) => {
    if (size > limit) return;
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
    if (DROPPED.has(name) || (around.framed && /^(script|title|meta|base|link)$/.test(name))) return;
    if (name === "script") {
      openTag(node, name, around);
      // The judge knows checks and shells by their scripts, and metadata is in JSON-LD.
      const text = /json/.test(node.type) ? node.textContent : node.textContent.slice(0, 20000);
      return emit(`${text.replace(/<(?=\/script|!--)/gi, "\\u003c")}</script>`);
    }
    // A formula is often drawn from spans, with its MathML kept out of sight beside them.
    if (name === "math") return emit(node.outerHTML);
    let inner = UNSTYLED.has(name) ? {...around, legible: true, blends: false} : around, block = false, apart = false, extra = "";
    if (!UNSTYLED.has(name)) {
      const style = getComputedStyle(node);
      const hidden = name !== "html" && isHidden(node, style, around)
        && !(style.display !== "none" && node.querySelector(":scope > math"));
      const unseen = hidden || (style.visibility !== "visible" && around.legible);
      const revealed = unseen && isRevealable(node);
      if (hidden && !revealed) {
        // Its scripts and metadata still say what the page is.
        for (const each of node.querySelectorAll("script, meta")) write(each, around);
        return;
      }
      inner = within(node, style, around, revealed);
      if (name === "details" && !node.open) inner.revealed = true;
      loading ||= !inner.revealed
        && (attribute(node, "aria-busy") === "true" || (inner.legible && !inner.faded && !!isPlaceholder(node)));
      // Extraction knows blocks by their tags, and has no style sheet.
      apart = !inner.code && /^(block|flex|grid|list-item)$/.test(style.display);
      if (!inner.code && isPartOfLine(node, name, style)) [name, apart] = ["span", false];
      const least = name.includes("-") ? 1 : name === "span" && apart && !node.closest("a, h1, h2, h3, td, th") && 80;
      block = apart && least
        && [...(node.shadowRoot ?? node).childNodes].some((child) => child.data?.trim().length >= least);
      const told = TOLD_STYLES.filter(([, applies]) => applies(style)).map(([text]) => text);
      if (told.length) extra = ` style="${told.join(";")}"`;
    }
    if (name === "iframe" || name === "frame") return writeFrame(node, inner);
    if (name === "frameset" || (around.framed && name === "body")) name = "div";
    if (name !== "slot") openTag(node, name, inner, extra);
    if (VOID.has(name)) return;
    if (name === "pre") emit("\n");  // The parser drops the first one.
    if (block) emit("<div>");
    const assigned = name === "slot" ? node.assignedNodes?.() : null;
    if (name !== "textarea") {
      for (const child of assigned?.length ? assigned : childrenOf(node.shadowRoot ?? node)) write(child, inner);
    }
    if (block) emit("</div>");
    if (name !== "slot") emit(`</${name}>${apart ? " " : ""}`);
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
  const html = out.join("").toWellFormed();
  const covered = texts.filter(([, node, around]) => isCovered(node, around));
  for (const [place] of covered) out[place] = "";
  return {url: location.href, html, uncovered: covered.length ? out.join("").toWellFormed() : null, loading};
}
