import { findHeadlessShell, runPlaywright } from "./browser.js";

runPlaywright(process.argv.slice(2), { CHROME_PATH: process.env.CHROME_PATH || (await findHeadlessShell()) });
