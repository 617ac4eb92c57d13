import { parseArgs } from "node:util";
import { runPlaywright } from "./browser.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { model: { type: "string", default: "default" }, protocol: { type: "string", default: "json" } },
});

if (positionals.length === 1) {
  runPlaywright([], {
    LIVE_BASE_URL: positionals[0],
    LIVE_MODEL: values.model,
    LIVE_PROTOCOL: values.protocol,
  });
} else {
  console.error("usage: npm run test:live -- BASE_URL [--model NAME] [--protocol json|native]");
  process.exitCode = 2;
}
