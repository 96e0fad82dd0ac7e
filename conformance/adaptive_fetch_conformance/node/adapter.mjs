// Runs one case against a module that exports runAdaptiveFetch(input, deps), and writes down what
// it did. Usage: node adapter.mjs MODULE CASE.json OBSERVATION.json

import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

import { recordedBrowser } from './browser.mjs';
import { recordedFetch } from './fetch.mjs';
import { seal } from './seal.mjs';

const [modulePath, casePath, observationPath] = process.argv.slice(2).map((path) => resolve(path));
const testCase = JSON.parse(readFileSync(casePath, 'utf8'));
const seen = { requests: [], faults: [] };

const deps = {
  fetch: recordedFetch(testCase, seen.requests),
  ...recordedBrowser(testCase, seen.requests),
};
globalThis.fetch = deps.fetch;
seal(testCase.dns ?? {}, seen.faults); // Before the import, which may keep what it finds.

const exported = await import(pathToFileURL(modulePath).href);
const run = exported.runAdaptiveFetch ?? exported.default?.runAdaptiveFetch;
if (typeof run !== 'function') {
  console.error(`${modulePath} exports no function runAdaptiveFetch`);
  process.exit(1);
}

try {
  seen.result = await run({ url: testCase.url, ...testCase.options }, deps);
} catch (error) {
  const code = typeof error?.code === 'string' ? error.code : null;
  seen.thrown = { message: String(error?.message ?? error), code };
  console.error(String(error?.stack ?? error));
}
writeFileSync(observationPath, JSON.stringify(seen));
process.exit(0); // Whatever timers the module has left.
