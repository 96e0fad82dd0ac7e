// Closes Node's own ways to the network. It stops accidents, and is no jail for hostile code.

import childProcess from 'node:child_process';
import dgram from 'node:dgram';
import dns from 'node:dns';
import { syncBuiltinESMExports } from 'node:module';
import net from 'node:net';
import { promisify } from 'node:util';
import workerThreads from 'node:worker_threads';

export function seal(names, faults) {
  answerNames(names);
  refuseSockets(faults);
  hidePrograms();
  syncBuiltinESMExports();
}

function systemError(code, message) {
  return Object.assign(new Error(`${code}: ${message}`), { code });
}

function answerNames(names) {
  function addresses(host, family) {
    const all = net.isIP(host) ? [host] : names[String(host).toLowerCase()] ?? [];
    const found = all.filter((address) => !family || net.isIP(address) === family);
    if (!found.length) throw systemError(all.length ? 'ENODATA' : 'ENOTFOUND', host);
    return found;
  }
  const records = (host, family, options) =>
    addresses(host, family).map((address) => (options?.ttl ? { address, ttl: 60 } : address));
  const answers = {
    resolve4: (host, options) => records(host, 4, options),
    resolve6: (host, options) => records(host, 6, options),
    resolve: (host, type = 'A') => addresses(host, { A: 4, AAAA: 6 }[type] ?? -1),
    lookup(host, options) {
      const family = typeof options === 'number' ? options : options?.family;
      const found = addresses(host, family).map((address) => ({ address, family: net.isIP(address) }));
      return options?.all ? found : found[0];
    },
  };
  const queries = Object.keys(dns.promises).filter((name) => /^(lookup|resolve|reverse)/.test(name));
  for (const name of queries) {
    const promised = async (...asked) => (answers[name] ?? ((host) => addresses(host, -1)))(...asked);
    const calledBack = (...asked) => {
      const done = asked.pop();
      const found = (value) => (value.address ? done(null, value.address, value.family) : done(null, value));
      promised(...asked).then(found, done);
    };
    calledBack[promisify.custom] = promised;
    dns.promises[name] = dns.promises.Resolver.prototype[name] = promised;
    dns[name] = dns.Resolver.prototype[name] = calledBack;
  }
}

function refuseSockets(faults) {
  function refusal(what) {
    const fault = `it tried to ${what}, where it should use deps.fetch`;
    if (!faults.includes(fault)) faults.push(fault);
    return systemError('ENETUNREACH', fault);
  }
  // TLS, HTTP, HTTP/2, undici and WebSocket all come through here.
  net.Socket.prototype.connect = function connect(...asked) {
    const [first, second] = asked.flat();
    const { host = 'localhost', port, path } = typeof first === 'object' ? first : { port: first, host: second };
    const error = refusal(`connect to ${port ? `${host}:${port}` : path}`);
    this.connecting = true;
    setImmediate(() => this.destroy(error));
    return this;
  };
  dgram.Socket.prototype.send = dgram.Socket.prototype.connect = () => {
    throw refusal('send a datagram');
  };
  workerThreads.Worker = function Worker() {
    throw systemError('EPERM', 'a worker thread would have sockets of its own');
  };
}

// Mirrors look for optional tools, so this is no fault: every program is simply not installed.
function hidePrograms() {
  const { spawn } = childProcess.ChildProcess.prototype;
  const absent = `${process.execPath}.absent`;
  childProcess.ChildProcess.prototype.spawn = function spawnNothing(options) {
    return spawn.call(this, { ...options, file: absent });
  };
  const { spawnSync } = childProcess;
  childProcess.spawnSync = () => spawnSync(absent);
  childProcess.execSync = childProcess.execFileSync = (command) => {
    throw systemError('ENOENT', command);
  };
}
