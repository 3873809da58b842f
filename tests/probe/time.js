// Times builds of the probe in turn, and keeps the fastest run of each. The first is the peer's.
//
//   usage: node time.js PEER.wasm OURS.wasm...

const { readFileSync } = require("node:fs");
const { basename } = require("node:path");

const files = process.argv.slice(2);
const encrypts = files.map((file) => new WebAssembly.Instance(new WebAssembly.Module(readFileSync(file))).exports.encrypt);

for (const [len, times] of [[32, 100], [1024, 30], [16384, 4]]) {
  const best = files.map(() => Infinity);
  for (const end = performance.now() + 3000; performance.now() < end; ) {
    encrypts.forEach((encrypt, i) => {
      const start = performance.now();
      encrypt(len, times);
      best[i] = Math.min(best[i], performance.now() - start);
    });
  }
  const cell = (ms, i) => `${basename(files[i], ".wasm")} ${((len * times) / ms / 1000).toFixed(1)} MB/s (${(best[0] / ms).toFixed(2)})`;
  console.log(`${len} B: ${best.map(cell).join(", ")}`);
}
