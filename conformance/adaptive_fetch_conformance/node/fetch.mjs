// A `fetch` that answers from a case's HAR, by the rules in docs/conformance.md.

import { isIP } from 'node:net';
import { unescape } from 'node:querystring';

const CODES = { connection: 'ECONNRESET', tls: 'DEPTH_ZERO_SELF_SIGNED_CERT', dns: 'ENOTFOUND' };
const NOT_RECORDED = { status: 404, headers: [{ name: 'content-type', value: 'text/plain' }] };
const REDIRECTS = [301, 302, 303, 307, 308];
const MOST_REDIRECTS = 20; // The Fetch standard's.

export function recordedFetch(testCase, requests) {
  const answers = new Map();
  for (const { request, response } of testCase.har.log.entries) {
    answers.set(request.url, [...(answers.get(request.url) ?? []), response]);
  }

  function answer(url) {
    const host = url.hostname.replace(/^\[|\]$/g, '');
    if (!isIP(host) && !testCase.dns?.[host]?.length) return { _failure: { reason: 'dns' } };
    const pairs = (recorded) => [...new URL(recorded).searchParams];
    const [best] = [...answers.keys()]
      .filter((recorded) => place(new URL(recorded)) === place(url))
      .filter((recorded) => pairs(recorded).every(([k, v]) => url.searchParams.getAll(k).includes(v)))
      .sort((one, other) => pairs(other).length - pairs(one).length);
    const queue = answers.get(best) ?? [NOT_RECORDED];
    return queue.length > 1 ? queue.shift() : queue[0];
  }

  return async function fetch(input, init) {
    const asked = { ...pick(input), ...pick(init) };
    const headers = Object.fromEntries(new Headers(asked.headers));
    let url = new URL(input?.url ?? input);
    for (let hops = 0; hops <= MOST_REDIRECTS; hops += 1) {
      asked.signal?.throwIfAborted();
      url.hash = '';
      requests.push({ via: 'http', url: url.href, headers });
      const recorded = answer(url);
      if (recorded._failure?.reason === 'timeout') await aborted(asked.signal);
      if (recorded._failure) throw failed('fetch failed', CODES[recorded._failure.reason]);
      const response = toResponse(recorded, url, hops > 0);
      const location = REDIRECTS.includes(response.status) && response.headers.get('location');
      if (!location || asked.redirect === 'manual') return response;
      if (asked.redirect === 'error') break;
      // As the real one does, so that a mirror that leaves redirects to it is seen to go there.
      url = new URL(location, url);
    }
    throw failed('fetch failed', 'ERR_REDIRECT');
  };
}

function pick(from) {
  const given = ['headers', 'signal', 'redirect'].filter((name) => from?.[name] != null);
  return Object.fromEntries(given.map((name) => [name, from[name]]));
}

function place(url) {
  return url.origin + unescape(url.pathname);
}

// Mirrors tell a failed connection from a fault of their own by the `cause`.
function failed(message, code) {
  return new TypeError(message, { cause: Object.assign(new Error(code), { code }) });
}

function aborted(signal) {
  // AbortSignal.timeout does not keep Node running, as the open socket would have.
  const socket = setInterval(() => {}, 1000);
  return new Promise((_, reject) => {
    signal?.addEventListener('abort', () => {
      clearInterval(socket);
      reject(signal.reason);
    });
  });
}

function toResponse({ status, headers = [], content = {}, _cutOff }, url, redirected) {
  const pieces = [new Uint8Array(Buffer.from(content.text ?? '', content.encoding ?? 'utf8'))];
  const body = new ReadableStream({
    pull(stream) {
      if (pieces.length) stream.enqueue(pieces.pop());
      else if (_cutOff) stream.error(failed('terminated', 'UND_ERR_SOCKET'));
      else stream.close();
    },
  }, { highWaterMark: 0 });
  const response = new Response([204, 205, 304].includes(status) ? null : body, {
    status,
    headers: headers.map(({ name, value }) => [name, value]),
  });
  return Object.defineProperties(response, {
    url: { value: url.href },
    redirected: { value: redirected },
  });
}
