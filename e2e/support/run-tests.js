import { runPlaywright } from "./browser.js";

runPlaywright(process.argv.slice(2));
