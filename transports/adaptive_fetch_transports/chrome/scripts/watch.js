// Runs before a page's own scripts, and keeps track of what may still change its text.
//
// A one-shot timer is waited for. Whatever repeats (an interval, an animation frame, a timer that
// sets itself again) is waited for only while new text keeps arriving, which tells a stream from
// a poll. An interval that clears itself counts as a one-shot timer, and on a short page so does
// a silent loop: one that may end, and has neither made a request nor written a word. Frames of
// the same origin report to the top one.
(scrolling, noisePattern) => {
  const KEY = Symbol.for("adaptive-fetch");
  if (window !== top) {
    try { top[KEY].hook(window); } catch {}
    return;
  }

  const LONGEST_TIMER = 3500, LONGEST_PATIENT_TIMER = 10000, LONGEST_INTERVAL = 1100;
  const REPEAT_GRACE = 250, BACKGROUND_WORK = 3500, LOAD_EVENT = 1500, WORKER_QUESTIONS = 3;
  const ANSWER_WITHIN = 100, FRAME = 17, SENTENCE = 20, BUSY = 2000, AWAITS = 20;
  const LONG_PAGE = 2500;  // In letters. Most sites run some silent loop, and each would cost seconds.

  // Pages replace these, so keep Chrome's own.
  const {Promise, Map, Set, Proxy, Error, MutationObserver, Reflect: {apply, construct}} = window;
  const now = performance.now.bind(performance);
  const later = setTimeout.bind(window), nextFrame = requestAnimationFrame.bind(window);
  const whenIdle = scheduler.postTask.bind(scheduler), sourceOf = Function.prototype.toString;
  const noise = new RegExp(noisePattern, "i");

  const pending = new Set();  // Of {due, delay, repeats}.
  const loops = new Map();  // For each callback, {setAt, fired, mayEnd, silent}.
  const seenText = new Set(), noisy = new Map();
  const closed = new Map();  // Each closed shadow root, by its host.
  const hurried = new WeakSet(), fading = new Set(), veiled = new Set();
  let growth = 0, changes = 0, letters = 0, mostLetters = 0;
  let grewAt = -Infinity, progressAt = 0, parsedAt = null, wantsLoad = false, scrolls = false, workers = 0;
  let wake = () => {}, running = null;

  const expect = (delay, repeats) => {
    const work = {due: now() + delay, delay, repeats};
    pending.add(work);
    return work;
  };
  const briefly = (delay) => Object.assign(expect(delay), {expires: true});
  const done = (work) => { pending.delete(work); wake(); };

  const isAwaited = (work, patient) => {
    if (work.noise) return false;
    if (work.expires && now() >= work.due) return !pending.delete(work);
    if (work.expires && !work.asks) return true;
    const longest = patient ? LONGEST_PATIENT_TIMER : LONGEST_TIMER, {loop} = work;
    // While the page says that it is loading, a poll may be what it waits for.
    const suspect = patient || (loop?.silent && letters < LONG_PAGE);
    if (loop?.mayEnd && suspect && Math.max(work.due, now()) <= loop.setAt + longest) return true;
    if (work.asks) return false;
    if (work.clearsItself && work.next <= work.setAt + longest) return true;
    if (!work.repeats) return work.delay <= longest;
    const grace = work.delay <= FRAME ? 3 * FRAME : Math.max(REPEAT_GRACE, 1.5 * work.delay);
    const since = work.delay <= LONGEST_INTERVAL ? progressAt : grewAt;
    return work.delay <= LONGEST_TIMER && work.due <= since + grace;
  };

  // What follows a callback by a few `await`s is still its doing.
  const attributeTo = async (loop) => {
    running = loop;
    for (let hop = 0; hop < AWAITS; hop++) await null;
    running = null;
  };
  const heard = () => { if (running) running.silent = false; };
  // With no condition in it, an interval or a callback that sets itself again has no end.
  const mayEnd = (source, isInterval) =>
    /\bif\b|\?[^.]|&&|\|\|/.test(source) || !(isInterval || /setTimeout|AnimationFrame|IdleCallback/.test(source));

  const isNoise = (url) => {
    if (!noisy.has(url)) {
      const word = noise.exec(url.slice(7))?.[2].toLowerCase();
      noisy.set(url, !!word && !location.href.toLowerCase().split(/[^a-z]+/).includes(word));
    }
    return noisy.get(url);
  };
  // Every caller has to be, since monitoring scripts also wrap the application's own calls.
  const setByNoise = () =>
    String(new Error().stack).match(/https?:\/\/[^\s?#)]+?(?=[?#]|:\d+:\d+)/g)?.every(isNoise);

  // ---- Text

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
    changes++;
    let novel = false;
    const add = (text) => {
      if (/\p{L}/u.test(text)) heard();
      letters += text.length;
      novel ||= text.length >= SENTENCE || (text !== "" && !seenText.has(text));
      if (text.length < SENTENCE) seenText.add(text);
    };
    const added = new Set(), edited = new Set();
    for (const record of records) {
      if (record.type === "characterData" && !edited.has(record.target)) {
        edited.add(record.target);
        const text = lettersOf(textOf(record.target));
        if (text) letters -= lettersOf(record.oldValue).length;
        add(text);
      }
      for (const node of record.addedNodes) added.add(node);
      for (const node of record.removedNodes) letters -= lettersOf(textOf(node)).length;
    }
    for (const node of added) {
      let parent = node.parentNode;
      while (parent && !added.has(parent)) parent = parent.parentNode;
      if (!parent) add(lettersOf(textOf(node)));
    }
    // A carousel or a ticker swaps its text, but does not add to it.
    if (letters > mostLetters && (novel || letters >= mostLetters + SENTENCE)) { growth++; grewAt = progressAt = now(); }
    if (letters > mostLetters) mostLetters = letters;
  });
  const observe = (root) => observer.observe(root, {
    subtree: true, childList: true, attributes: true, characterData: true, characterDataOldValue: true,
  });

  // ---- Hooks

  const hook = (win) => {
    const own = new Set();
    const wrap = (owner, name, call) => {
      if (owner?.[name]) owner[name] = new Proxy(owner[name], {apply: call});
    };
    const timers = (set, clears, delayOf, ids = new Map()) => {
      wrap(win, set, (native, self, [callback, ...rest]) => {
        const delay = delayOf(rest[0]), isInterval = set === "setInterval";
        const isCode = typeof callback !== "function";
        const source = isCode ? `${callback}` : apply(sourceOf, callback, []);
        // Every `await sleep()` has the same callback, so only its caller tells them apart.
        const key = `${delay} ${source.endsWith("[native code] }") ? new Error().stack : source.slice(0, 200)}`;
        if (!loops.has(key)) loops.set(key, {setAt: now(), silent: true, mayEnd: !isCode && mayEnd(source, isInterval)});
        const loop = loops.get(key), work = expect(delay, isInterval ? delay > LONGEST_INTERVAL : loop.fired);
        work.loop = loop;
        work.noise = delay > FRAME && setByNoise();
        if (isInterval && !isCode && !loop.fired && /clear(Interval|Timeout)/.test(source)) {
          Object.assign(work, {clearsItself: true, setAt: now(), next: work.due});
        }
        if (isInterval && work.repeats) work.due = Infinity;
        const ran = () => {
          loop.fired = true;
          if (isInterval) { work.repeats = true; work.next = work.due = now() + delay; wake(); } else { forget(id); }
        };
        work.expires = isCode;
        const id = apply(native, self, [isCode ? callback : function (...values) {
          if (loop.mayEnd) attributeTo(loop);
          try { return apply(callback, this, values); } finally { ran(); }
        }, ...rest]);
        ids.set(id, work);
        own.add(work);
        return id;
      });
      const forget = (id) => { own.delete(ids.get(id)); done(ids.get(id)); ids.delete(id); };
      for (const clear of clears) {
        wrap(win, clear, (native, self, values) => { forget(values[0]); return apply(native, self, values); });
      }
      return ids;
    };
    const milliseconds = (delay) => Math.max(0, Number(delay) || 0);
    const ids = timers("setTimeout", ["clearTimeout", "clearInterval"], milliseconds);
    timers("setInterval", [], milliseconds, ids);
    timers("requestAnimationFrame", ["cancelAnimationFrame"], () => FRAME);
    timers("requestIdleCallback", ["cancelIdleCallback"], () => FRAME);

    for (const [owner, name] of [[win, "fetch"], [win.XMLHttpRequest.prototype, "send"],
      [win.Navigator.prototype, "sendBeacon"], [win.WebSocket.prototype, "send"]]) {
      wrap(owner, name, (native, self, values) => {
        heard();
        if (running) Object.assign(briefly(LONGEST_INTERVAL), {loop: running, asks: true});
        return apply(native, self, values);
      });
    }

    // Work off the main thread, of which no timer or request tells.
    const promises = [
      [win.WebAssembly, "compile", "compileStreaming", "instantiate", "instantiateStreaming"],
      [win.Response.prototype, "json", "text", "arrayBuffer", "blob"],
      [win.Blob.prototype, "text", "arrayBuffer"],
      [win.SubtleCrypto?.prototype, "decrypt", "digest", "importKey", "deriveKey"],
      [win.CacheStorage?.prototype, "open", "match"],
      [win.Cache?.prototype, "match"],
      [win.Scheduler?.prototype, "postTask"],
    ];
    for (const [owner, ...names] of promises) {
      for (const name of names) {
        wrap(owner, name, (native, self, values) => {
          const result = apply(native, self, values);
          const work = briefly(BACKGROUND_WORK);
          return result.finally(() => done(work));
        });
      }
    }
    for (const [owner, name, ...ends] of [
      [win.IDBFactory.prototype, "open", "success", "error"],
      [win.IDBDatabase.prototype, "transaction", "complete", "abort"],
    ]) {
      wrap(owner, name, (native, self, values) => {
        const result = apply(native, self, values), work = briefly(BACKGROUND_WORK);
        for (const end of ends) result.addEventListener(end, () => done(work));
        return result;
      });
    }
    const awaitAnswer = (worker) => {
      const work = briefly(BACKGROUND_WORK);
      for (const end of ["message", "error"]) worker.addEventListener(end, () => done(work), {once: true});
    };
    // Only the first few: a worker that keeps a log never answers.
    let questions = 0;
    wrap(win.Worker.prototype, "postMessage", (native, self, values) => {
      if (questions++ < WORKER_QUESTIONS && !setByNoise()) awaitAnswer(self);
      return apply(native, self, values);
    });
    const constructed = (name, after) => {
      win[name] = new Proxy(win[name], {
        construct(native, values, target) {
          const made = construct(native, values, target);
          after(made);
          return made;
        },
      });
    };
    constructed("Worker", (worker) => { workers++; if (!setByNoise()) awaitAnswer(worker); });
    constructed("IntersectionObserver", () => { scrolls = true; briefly(2 * FRAME); });
    wrap(win.EventTarget.prototype, "addEventListener", (native, self, values) => {
      if (values[0] === "scroll" || values[0] === "scrollend") scrolls = true;
      if (values[0] === "load" && (self ?? win) === window) wantsLoad = true;
      return apply(native, self, values);
    });
    const onscroll = Object.getOwnPropertyDescriptor(win.HTMLElement.prototype, "onscroll");
    wrap(onscroll, "set", (native, self, values) => { scrolls = true; apply(native, self, values); });
    Object.defineProperty(win.HTMLElement.prototype, "onscroll", onscroll);
    wrap(win.IntersectionObserver.prototype, "observe", (native, self, values) => {
      const style = values[0]?.style && getComputedStyle(values[0]);
      if (style?.opacity === "0") fading.add(values[0]);
      if (style?.visibility === "hidden") veiled.add(values[0]);
      return apply(native, self, values);
    });
    wrap(win.Element.prototype, "attachShadow", (native, self, values) => {
      const root = apply(native, self, values);
      observe(root);
      if (!self.shadowRoot) closed.set(self, root);
      return root;
    });

    const parsed = () => {
      letters += lettersOf(textOf(win.document.documentElement ?? {})).length;
      mostLetters = letters;
      changes++;
      observe(win.document);
      progressAt = now();
      if (win === window) parsedAt = now();
      wake();
    };
    if (win.document.readyState === "loading") {
      win.addEventListener("readystatechange", parsed, {once: true, capture: true});
    } else {
      parsed();
    }
    win.addEventListener("pagehide", () => own.forEach(done));
  };

  // ---- Questions from Python

  // After all that is queued, such as a framework's next slice of rendering.
  const idle = () => new Promise((resolve) => {
    whenIdle(() => resolve(true), {priority: "background"});
    later(() => resolve(now() > progressAt + BUSY), ANSWER_WITHIN);
  });
  const refreshDelay = () =>
    parseFloat(document.querySelector("meta[http-equiv=refresh i]")?.content) * 1000;

  const isQuiet = (patient) => {
    if (parsedAt === null) return false;
    const loaded = document.readyState === "complete";
    if (!loaded && (wantsLoad || window.onload) && now() < parsedAt + LOAD_EVENT) return false;
    if (letters < 1000 && refreshDelay() <= LONGEST_TIMER && now() < parsedAt + refreshDelay() + 500) {
      return false;
    }
    for (const work of pending) if (isAwaited(work, patient)) return false;
    return true;
  };

  // An entrance is skipped to its end, and not waited for. Once only, since a carousel has no end.
  const finishAnimations = () => {
    const short = document.getAnimations().filter(({playState, effect}) =>
      playState === "running" && effect.getComputedTiming().endTime <= LONGEST_TIMER && !hurried.has(effect.target));
    for (const animation of short) {
      try { hurried.add(animation.effect.target); animation.finish(); } catch {}
    }
    if (short.length) briefly(2 * FRAME);  // The page hears of it in its next frame.
    return short.length > 0;
  };

  const settle = async (stirred, patient) => {
    if (stirred) progressAt = now();
    const until = now() + ANSWER_WITHIN;
    let quiet = false;
    while (!quiet && now() < until) {
      if (!isQuiet(patient)) await new Promise((resolve) => { wake = resolve; later(resolve, FRAME); });
      const before = growth;
      quiet = await idle() && growth === before && isQuiet(patient) && !finishAnimations();
    }
    let alive = workers > 0 || frames.length > 0 || refreshDelay() >= 0;
    for (const work of pending) alive ||= !work.noise && !work.expires;
    return {
      quiet, alive, growth, changes, letters, parsed: parsedAt !== null, closed: closed.size > 0,
      scrolls: scrolls || !!(window.onscroll || document.onscroll)
        || !!document.querySelector("iframe[loading=lazy], [onscroll]"),
    };
  };

  const scroll = scrolling({
    now, later, nextFrame, fading, veiled,
    hasWords: (node) => lettersOf(textOf(node)).length > 2,
    changes: () => changes,
    noteProgress: () => { progressAt = now(); },
  });
  const closedHosts = () => [...closed.keys()].filter((host) => host.isConnected);

  Object.defineProperty(window, KEY, {value: Object.freeze({hook, settle, scroll, closedHosts})});
  hook(window);
}
