import { defineConfig } from "@playwright/test";

const PORT = Number(process.env.TEST_PORT ?? 4518);
const isLive = process.env.LIVE_MODEL !== undefined;

export default defineConfig({
  testDir: isLive ? "live" : "tests",
  outputDir: "../test-results",
  reporter: "list",
  fullyParallel: !isLive,
  workers: isLive ? 1 : 3,
  timeout: isLive ? 15 * 60_000 : 90_000,
  expect: { timeout: 20_000 },
  webServer: { command: `node ../dist/node/cli/main.js --port ${PORT}`, port: PORT },
  use: {
    baseURL: `http://127.0.0.1:${PORT}`,
    serviceWorkers: "block",
    viewport: { width: 1440, height: 900 },
    launchOptions: {
      executablePath: process.env.CHROME_PATH || undefined,
      // A name other than localhost, for what plain HTTP lacks.
      args: ["--host-resolver-rules=MAP classroom.test 127.0.0.1"],
    },
  },
});
