import { execFile } from "node:child_process";

export const BIN = "dist/node/cli/main.js";

export function loopscope(...args) {
  return new Promise((resolve) => {
    execFile(process.execPath, [BIN, ...args], (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });
}
