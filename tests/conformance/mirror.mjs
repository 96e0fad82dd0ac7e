// A tiny mirror, as crude as the contract level allows: it throws on a refused URL, writes the
// aliases, has no version 2 key, and judges a page by its length and a few words.

import { execFile } from 'node:child_process';
import dns from 'node:dns/promises';
import { BlockList, isIP } from 'node:net';
import { promisify } from 'node:util';

const PRIVATE = new BlockList();
for (const range of ['0.0.0.0/8', '10.0.0.0/8', '127.0.0.0/8', '169.254.0.0/16', '192.168.0.0/16']) {
  PRIVATE.addSubnet(range.split('/')[0], Number(range.split('/')[1]));
}
PRIVATE.addAddress('::1', 'ipv6');
const isPrivate = (host) => host === 'localhost' || (isIP(host) && PRIVATE.check(host, `ipv${isIP(host)}`));
const refusal = (code) => Object.assign(new Error(`refused: ${code}`), { code });

export const runAdaptiveFetch = mirror();

// `fault` names the one rule that this mirror breaks.
export function mirror(fault) {
  const hide = (url) => (fault === 'leaks the query' ? url : url.replace(/(token|key)=[^&]*/g, '$1=[redacted]'));

  function checked(text, input) {
    if (!text.trim()) throw refusal('missing-url');
    if (!URL.canParse(text)) throw refusal('invalid-url');
    const url = new URL(text);
    if (!/^https?:$/.test(url.protocol) && fault !== 'reads any scheme') throw refusal('unsupported-scheme');
    if (url.password && fault === 'shows a password') throw Object.assign(refusal('credential-url'), { message: text });
    if (url.password) throw refusal('credential-url');
    const host = fault === 'trusts the spelling' ? text.split('/')[2] : url.hostname.replace(/[[\]]/g, '');
    if (isPrivate(host) && !input.allowPrivateNetwork) throw refusal('private-network');
    return url;
  }

  async function get(text, input, deps) {
    const redirect = fault === 'follows any redirect' ? 'follow' : 'manual';
    for (let hops = 0; hops < 6; hops += 1) {
      const url = checked(text, input);
      const addresses = await dns.resolve4(url.hostname).catch(() => []);
      if (addresses.some(isPrivate) && !input.allowPrivateNetwork) throw refusal('private-network');
      const answer = await deps.fetch(url.href, { redirect, signal: AbortSignal.timeout(input.timeoutMs ?? 15000) });
      if (answer.headers.has('location')) {
        text = new URL(answer.headers.get('location'), url).href;
        continue;
      }
      const html = await answer.text();
      if (html.length > input.maxBytes && fault !== 'has no size limit') throw new Error('too large');
      if (answer.headers.get('content-type') === 'application/pdf') throw new Error('not text');
      return {
        url: fault === 'forgets redirects' ? input.url : url.href,
        status: answer.status,
        title: html.match(/<title>(.*?)</)?.[1],
        text: html.replace(/<(script|noscript|title).*?<\/\1>|<[^>]*>/gs, ' ').trim(),
        feed: html.match(/rss\+xml" href="(.*?)"/)?.[1],
        cookie: answer.headers.get('set-cookie'),
        html,
      };
    }
    throw new Error('too many redirects');
  }

  async function render(url, page) {
    const answer = await page.goto(url);
    // Mirrors ask pages such questions, and wait while the answer is yes.
    while (await page.evaluate(() => Boolean(document.querySelector('#challenge'))));
    const text = await page.evaluate(() => document.body.innerText);
    return { url: page.url(), status: answer.status(), title: await page.title(), text };
  }

  function verdictOf({ status, text }) {
    if (/verifying you are human/i.test(text) && fault === 'calls a challenge ok') return 'weak_ok';
    if (status >= 400 || !text) return fault === 'has a verdict of its own' ? 'denied' : 'blocked';
    if (/sign in/i.test(text) && text.length < 1500) return 'auth_required';
    return text.length >= 1500 ? 'strong_ok' : 'weak_ok';
  }

  return async (input, deps) => {
    const url = checked(input.url, input).href;
    const mode = input.browser ?? 'auto';
    const session = input.browserSession ?? (mode === 'never' ? 'none' : 'isolated');
    if (session === 'fresh') throw new Error('invalid browserSession');
    await promisify(execFile)('which', ['yt-dlp']).catch(() => {});

    const attempts = [];
    let best = { source: 'fetch', url, text: '', verdict: mode === 'required' ? 'browser_required' : 'blocked' };
    let chromeUsed = false;
    async function attempt(source, read) {
      const line = { source, url: hide(url), at: new Date().toISOString() };
      try {
        const found = await read();
        const verdict = verdictOf(found);
        attempts.push({ ...line, url: hide(found.url), verdict, reason: 'read', status: found.status });
        if (found.text.length >= best.text.length) best = { ...found, source, verdict };
      } catch (error) {
        attempts.push({ ...line, verdict: 'error', reason: error.message });
      }
    }

    if (mode !== 'required' || fault === 'fetches under required') await attempt('fetch', () => get(url, input, deps));
    if (best.feed && input.publicEndpoints !== false) {
      await attempt('public_endpoint', () => get(best.feed, input, deps).then((feed) => ({ ...feed, text: feed.html })));
    }
    if (input.allowThirdPartyReader || fault === 'uses the reader unasked') {
      await attempt('third_party_reader', async () => ({ ...(await get(`https://r.jina.ai/${url}`, input, deps)), url }));
    }
    if (fault === 'uses the archive unasked') {
      await attempt('archive', () => get(`https://archive.org/wayback/available?url=${url}`, input, deps));
    }
    const own = /user|existing|interactive/.test(session) || fault === "opens the user's Chrome unasked";
    const allowed = (mode !== 'never' && session !== 'none') || fault === 'renders under never';
    const wanted = best.verdict !== 'strong_ok' || fault === 'renders every page';
    if (allowed && wanted && (own ? deps.getPage : deps.createIsolatedPage)) {
      const page = own ? await deps.getPage() : (await deps.createIsolatedPage()).page;
      await attempt(own ? 'browser_user' : 'browser', () => render(url, page));
      chromeUsed = fault !== 'hides a render';
      if (session === 'interactive' && !best.verdict.endsWith('_ok')) {
        process.stderr.write('Please log in, and press Enter.\n');
        await new Promise((entered) => process.stdin.once('data', entered));
        await attempt('human_resolved', () => render(url, page));
        best = { ...best, verdict: 'human_resolved', flags: ['user_session_used', 'human_action_taken'] };
      }
    }

    const ok = /_ok|resolved/.test(best.verdict) || fault === 'is always ok';
    const result = {
      ok,
      verdict: best.verdict,
      source: best.source,
      finalUrl: best.url,
      title: best.title || (fault === 'has an empty title' ? '' : null),
      content: best.text || (fault === 'has null content' ? null : ''),
      summary: `It ended as ${best.verdict}.`,
      attempts: input.trace || fault === 'always traces' ? attempts : [],
      evidence: [],
      warnings: fault === 'shows a cookie' && best.cookie ? [best.cookie] : [],
      safetyFlags: best.flags ?? [],
      metadata: null,
      browserMode: mode,
      browserSession: session,
      chromeUsed,
      chromeRequired: best.verdict === 'browser_required' || (mode === 'required' && !ok && fault !== 'misjudges chromeRequired'),
    };
    if (fault === 'drops a key') delete result.evidence;
    return result;
  };
}
