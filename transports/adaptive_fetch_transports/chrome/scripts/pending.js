// The timers and other work that a page has pending, and which are waited for. A part of watch.js.
//
// A one-shot timer is waited for. Whatever repeats (an interval, an animation frame, a timer that
// sets itself again) is waited for only while new text keeps arriving, which tells a stream from
// a poll. An interval that clears itself counts as a one-shot timer, and on a short page so does
// a silent loop: one that may end, and has neither made a request nor written a word.
({now, progress, wake, wrap, noisePattern, LONGEST_TIMER, FRAME}) => {
  const LONGEST_PATIENT_TIMER = 10000, LONGEST_INTERVAL = 1100, REPEAT_GRACE = 250, AWAITS = 20;
  const LONG_PAGE = 2500;  // In letters. Most sites run some silent loop, and each would cost seconds.

  // Pages replace these, so keep Chrome's own.
  const {Map, Set, Error, Reflect: {apply}} = window, sourceOf = Function.prototype.toString;
  const noise = new RegExp(noisePattern, "i");

  const pending = new Set();  // Of {due, delay, repeats}.
  const loops = new Map();  // For each callback, {setAt, fired, mayEnd, silent}.
  const noisy = new Map();
  let running = null;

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
    const suspect = patient || (loop?.silent && progress.letters < LONG_PAGE);
    if (loop?.mayEnd && suspect && Math.max(work.due, now()) <= loop.setAt + longest) return true;
    if (work.asks) return false;
    if (work.clearsItself && work.next <= work.setAt + longest) return true;
    if (!work.repeats) return work.delay <= longest;
    const grace = work.delay <= FRAME ? 3 * FRAME : Math.max(REPEAT_GRACE, 1.5 * work.delay);
    const since = work.delay <= LONGEST_INTERVAL ? progress.progressAt : progress.grewAt;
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

  const followTimers = (win) => {
    const own = new Set(), later = win.setTimeout.bind(win);
    const timers = (set, clears, delayOf, ids = new Map()) => {
      wrap(win, set, (native, self, [callback, ...rest]) => {
        const delay = delayOf(rest[0]), isCode = typeof callback !== "function";
        if (isCode && set.startsWith("request")) return apply(native, self, [callback, ...rest]);  // It throws.
        const isInterval = set === "setInterval" && !isCode;  // Code is followed to its first run only.
        const source = isCode ? `${callback}` : apply(sourceOf, callback, []);
        // Every `await sleep()` has the same callback, so only its caller tells them apart.
        const key = `${delay} ${source.endsWith("[native code] }") ? new Error().stack : source.slice(0, 200)}`;
        if (!loops.has(key)) loops.set(key, {setAt: now(), silent: true, mayEnd: isCode || mayEnd(source, isInterval)});
        const loop = loops.get(key), work = expect(delay, isInterval ? delay > LONGEST_INTERVAL : loop.fired);
        work.loop = loop;
        work.noise = delay > FRAME && setByNoise();
        if (isInterval && !loop.fired && /clear(Interval|Timeout)/.test(source)) {
          Object.assign(work, {clearsItself: true, setAt: now(), next: work.due});
        }
        if (isInterval && work.repeats) work.due = Infinity;
        const ran = () => {
          loop.fired = true;
          if (isInterval) { work.repeats = true; work.next = work.due = now() + delay; wake(); } else { forget(id); }
        };
        const id = apply(native, self, [isCode ? callback : function (...values) {
          if (loop.mayEnd) attributeTo(loop);
          try { return apply(callback, this, values); } finally { ran(); }
        }, ...rest]);
        if (isCode) later(ran, delay);  // Code cannot be wrapped, but equal timers run in order.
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
    win.addEventListener("pagehide", () => own.forEach(done));
  };

  const any = (fits) => {
    for (const work of pending) if (fits(work)) return true;
    return false;
  };
  return {
    followTimers, briefly, done, heard, setByNoise,
    awaitsWork: (patient) => any((work) => isAwaited(work, patient)),
    hasTimers: () => any((work) => !work.noise && !work.expires),
  };
}
