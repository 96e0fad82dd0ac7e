// A page's controls, and which hidden parts they reveal. A part of read.js.
(attribute, holderOf) => {
  const OFFER = /subscri|log ?in|sign ?(in|up)|regist|unlock|premium|member|upgrade|abonn|suscri|assin|구독|로그인|订阅|登录|購読|ログイン/i;
  const QUESTION = /^\s*(how|what|why|when|where|who|which|can|is|are|does|do i|will)\b[^?]*\?\W*$/i;
  const isAnOffer = (label) => OFFER.test(label) && !QUESTION.test(label);  // Unlike "How do I log in?"
  const MORE = /\b(more|expand|show|reveal|full|continue|mehr|weiter\w*|plus|suite|más|mais)\b|더 ?보기|펼치|展开|更多|続き|もっと/i;
  const PANEL = /(^|[\s_-])(tab-?(pane|panel|content)|accordion|collapse|collapsible|spoiler|carousel-item|slide)([\s_-]|$)/i;
  const OVERLAY = /(^|[\s_-])(modal|dialog|popup|overlay|menu|dropdown|navbar|drawer|paywall|premium|locked)([\s_-]|$)/i;
  const FOLD = /accordion|collaps|toggle|spoiler|faq|answer|expand|disclosure|solution|hint/i;
  const FOLDS_ROWS = ":scope > :is(caption, thead) [aria-expanded=false], :scope > tbody > :first-child > th [aria-expanded=false]";
  const SURVEY = /helpful|useful|feedback/i;
  const CONTROL = "button, summary, [role=button], [role=tab], [aria-expanded], a[href^='#'], [onclick]";
  const LEAVES = "a[href]:not([href^='#']), a[href^='#/'], a[href^='#!']";

  const isShown = (element) => element.checkVisibility({visibilityProperty: true});
  const top = (element) => element.getBoundingClientRect().top;
  const upFrom = (element, count) => element && count ? [element, ...upFrom(element.parentElement, count - 1)] : [];
  const rootsIn = (root) => [root, ...[...root.querySelectorAll("*")].filter((each) => holderOf(each) !== each).map(holderOf).flatMap(rootsIn)];
  const roots = rootsIn(document), main = document.querySelector("main, [role=main]") ?? document.documentElement;
  const everywhere = (selector) => roots.flatMap((root) => [...root.querySelectorAll(selector)]);
  // What is in a shadow root also stands where its host does.
  const withHosts = (element) => [element, ...(element.getRootNode().host ? withHosts(element.getRootNode().host) : [])];
  const isInMain = (element) => main.contains(withHosts(element).at(-1));

  // Which page this is. A click that changes it has led to another.
  const address = () => location.pathname + (/^#!?\//.test(location.hash) ? location.hash.split("?")[0] : "");
  const press = (control) => {
    // Some libraries act on the button's way down.
    for (const type of ["mousedown", "mouseup"]) control.dispatchEvent(new MouseEvent(type, {bubbles: true}));
    control.click();
  };

  const controlled = new Map();  // For each document or shadow root, the ids that controls name.
  const controlledIn = (root) => {
    if (!controlled.has(root)) {
      const ids = new Set();
      const names = ["aria-controls", "data-target", "data-bs-target", "popovertarget", "href"];
      for (const control of root.querySelectorAll(`${CONTROL}, [aria-controls]`)) {
        if (isAnOffer(control.textContent)) continue;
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
        if (!near || near.textContent.length > 200 || isAnOffer(near.textContent)) return false;
        const isPressed = near.matches(CONTROL) || (!near.closest("a") && getComputedStyle(near).cursor === "pointer");
        const control = isPressed ? near : near.querySelector(CONTROL);
        return control?.checkVisibility() && fits(control, near);
      });

  // Most accordions declare nothing: a question, or a line that is named as one's, can be pressed.
  const followsAHandle = (element) => {
    const before = element.previousElementSibling;
    if (!before?.checkVisibility() || before.textContent.length > 200) return false;
    const handle = [before, before.firstElementChild].find((each) => each && (
      each.matches(`${CONTROL}, label[for], [type=button], a[href^='javascript:']`)
      || (!each.closest("a[href]") && getComputedStyle(each).cursor === "pointer")));
    const label = handle && (handle.textContent.trim() || attribute(handle, "value"));
    if (!label || isAnOffer(label) || SURVEY.test(label)) return false;
    const names = [handle, element, element.parentElement].map((each) => each && attribute(each, "class")).join(" ");
    return !/paywall|premium|locked|gated/i.test(names) && (/[?？]\W*$/.test(label) || FOLD.test(names) || FOLD.test(label));
  };

  // Nor do many tabs: one of a few like boxes shows, below a row with a short label for each.
  const isOneOfTabs = ({parentElement: box, localName}) => {
    if (!box || box.childElementCount > 30) return false;
    const children = [...box.children], inRow = /^(label|button|a|li)$/;
    return [[box.previousElementSibling, children], [children[0], children.slice(1)]].some(([row, panels]) => {
      if (!row || row.textContent.length > 1000) return false;
      const labels = [...row.querySelectorAll("label, button, a, li")].filter((each) =>
        !inRow.test(each.parentElement.localName) && each.checkVisibility() && each.textContent.trim());
      return labels.length > 1 && labels.length === panels.length && panels.every((each) => each.localName === localName)
        && panels.filter((each) => each.checkVisibility()).length === 1
        && labels.every((each) => each.textContent.length < 100 && !isAnOffer(each.textContent))
        && !row.querySelector("a[href]:not([href*='#'], [href^='javascript:'])");
    });
  };

  const isRevealable = (element, impliedRole = "") => {
    const role = attribute(element, "role") || impliedRole, classes = attribute(element, "class");
    // A dialog that is not open must not pass for a wall, nor a menu for content.
    if (/dialog|menu|listbox|tooltip/.test(role) || element.localName === "dialog") return false;
    if (OVERLAY.test(classes) || element.querySelector("input[type=password]")) return false;
    // The button of a table that folds stands in its caption or its first row.
    if (element.localName === "tr" && element.closest("table")?.querySelector(FOLDS_ROWS)) return true;
    return role === "tabpanel" || element.closest(".footnotes") || attribute(element, "hidden") === "until-found" || PANEL.test(classes)
      || element.matches("details:not([open]) > summary + [hidden]:last-child") || followsAHandle(element)
      || isOneOfTabs(element)
      || (element.parentElement?.childElementCount === 1 && element.parentElement.textContent.trim() === element.textContent.trim()
        && followsAHandle(element.parentElement))
      || controlledIn(element.getRootNode()).has(attribute(element, "id"))
      || controlBeside(element, (control, near) => control.hasAttribute("aria-expanded")
        ? near === element.previousElementSibling && !control.hasAttribute("aria-controls")
        : control.textContent.trim().length < 30 && MORE.test(control.textContent));
  };

  return {LEAVES, OVERLAY, main, isShown, top, upFrom, everywhere, withHosts, isInMain, address, press, controlBeside, isAnOffer, isRevealable};
}
