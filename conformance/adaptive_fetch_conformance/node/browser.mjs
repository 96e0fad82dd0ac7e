// Pages, shaped like Playwright's, that show what a case recorded.

import { EventEmitter } from 'node:events';
import { runInNewContext } from 'node:vm';

const BLANK = { url: 'about:blank', html: '', title: '', text: '' };

// A session that the case has no tab for gets no function, which is how a mirror lacks Chrome.
export function recordedBrowser({ browser = {} }, requests) {
  const deps = {};
  let usersTab = browser.user;
  if (browser.isolated) {
    deps.createIsolatedPage = async () => ({
      page: newPage('isolated', () => browser.isolated, requests),
      cleanup: async () => {},
    });
  }
  if (browser.user) deps.getPage = async () => newPage('user', () => usersTab, requests);
  if (browser.afterPerson) {
    // The person acts on the first words that reach the terminal, and then presses Enter.
    const write = process.stderr.write.bind(process.stderr);
    process.stderr.write = (...words) => {
      usersTab = browser.afterPerson;
      setTimeout(() => process.stdin.emit('data', Buffer.from('\n')), 20);
      return write(...words);
    };
  }
  return deps;
}

function newPage(via, recorded, requests) {
  let loaded = false;
  const tab = () => (loaded ? recorded() : BLANK);
  const locator = { first: () => locator, innerText: async () => tab().selected ?? '' };
  const page = Object.assign(new EventEmitter(), {
    async goto(url) {
      requests.push({ via, url: String(url) });
      loaded = true;
      const headers = { 'content-type': 'application/json' };
      for (const each of tab().json ?? []) {
        page.emit('response', toResponse({ url: each.url, status: 200, headers }, each.body));
      }
      await new Promise(setImmediate); // Lets the listeners read those bodies.
      return toResponse(tab(), tab().html);
    },
    url: () => tab().url,
    title: async () => tab().title,
    content: async () => tab().html,
    evaluate: async (script, argument) => evaluate(tab(), script, argument),
    locator: () => locator,
    close: async () => {},
  });
  return page;
}

function toResponse({ url, status, headers = {} }, body) {
  return {
    url: () => url,
    status: () => status,
    ok: () => status >= 200 && status < 300,
    headers: () => headers,
    text: async () => body,
    json: async () => JSON.parse(body),
  };
}

// There is no DOM, so the answer is the visible text, unless the script can do with less. Were it
// always the text, "is the challenge still there?" would be true for ever.
function evaluate({ url, html, title, text }, script, argument) {
  const root = { innerText: text, textContent: text, innerHTML: html, outerHTML: html };
  const document = {
    title,
    body: root,
    documentElement: root,
    readyState: 'complete',
    querySelector: () => null,
  };
  const source = typeof script === 'function' ? `(${script})(argument)` : String(script);
  try {
    const globals = { document, location: { href: url }, argument };
    const answer = runInNewContext(source, globals, { timeout: 2000 });
    return Promise.resolve(answer).then((value) => (value === '' ? text : value ?? text), () => text);
  } catch {
    return text;
  }
}
