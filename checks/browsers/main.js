// Takes the built app through its main paths in Firefox and WebKit. It needs geckodriver on PATH, and:
//
//   apt install firefox-esr webkit2gtk-driver xvfb xauth
//   npm run build && xvfb-run -a -s "-screen 0 1440x1000x24" npm run check:browsers
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openBrowser } from "./webdriver.js";

const LOOPSCOPE = "dist/node/cli/main.js";
const BROWSERS = {
  Firefox: {
    command: "geckodriver",
    port: 4444,
    capabilities: { "moz:firefoxOptions": { binary: "/usr/bin/firefox-esr" } },
  },
  WebKit: { command: "WebKitWebDriver", port: 4445, capabilities: {} },
};

const folder = mkdtempSync(join(tmpdir(), "loopscope-browsers-"));
const [run, trace] = [join(folder, "run.json"), join(folder, "trace.json")];
execFileSync("node", [LOOPSCOPE, "run", "retry-storm", "--policy", "classic", "--out", run]);
execFileSync("node", [LOOPSCOPE, "convert", run, "--to", "atif", "--out", trace]);

const server = spawn("node", [LOOPSCOPE, "--port", "0"]);
const [app] = /http\S+/.exec(await once(server.stdout, "data"));
const iframe = `<iframe width="800" height="560" src="${app}#/playground?scenario=merry-go-round&embed=1"></iframe>`;
const coursePage = createServer((_, response) => response.setHeader("content-type", "text/html").end(iframe));
await once(coursePage.listen(0, "127.0.0.1"), "listening");

const STEPS = {
  async "a first visit"({ go, see }) {
    await go(app);
    await see("200 steps");
  },
  async "a run"({ press, see }) {
    await press("Run");
    await see("Stopped at call 8");
  },
  async "an import"({ press, type, run: script, see }) {
    await press("Runs");
    await press("Add runs…");
    await see("Choose files");
    await script("document.querySelector('input[type=file]').hidden = false");
    await type("//input[@type='file']", trace);
    await see("1 run added");
  },
  async Loops({ go, see }) {
    await go(`${app}#/loops`);
    await see("in 2 of 2 runs");
  },
  async Tune({ press, see }) {
    await press("Tune");
    await see("Download policy");
  },
  async "the sandbox"({ go, press, see }) {
    await go(`${app}#/lessons/challenge`);
    await see("11 of 17 right");
    await press("Write one, and score it");
    await press("Score it");
    await see("Your guard3 of 112 of 6");
  },
  async "an embedded run"({ go, enterFrame, press, see }) {
    // To a browser, localhost is another site than 127.0.0.1.
    await go(`http://localhost:${coursePage.address().port}/`);
    await enterFrame();
    await press("Run");
    await see("Stopped at call 10");
  },
};

try {
  for (const [name, settings] of Object.entries(BROWSERS)) {
    const browser = await openBrowser(settings);
    for (const [step, take] of Object.entries(STEPS)) {
      const fault = await take(browser).catch(({ message }) => message);
      console.log(`${name} ${browser.version}, ${step}: ${fault ?? "ok"}`);
      if (fault) process.exitCode = 1;
    }
    await browser.close();
  }
} finally {
  server.kill();
  coursePage.close();
  rmSync(folder, { recursive: true });
}
