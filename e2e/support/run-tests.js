import { hasHeadlessShell, runPlaywright } from "./browser.js";

const usesShell = !process.env.CHROME_PATH && (await hasHeadlessShell());
runPlaywright(process.argv.slice(2), usesShell ? { CHROME_PATH: "" } : {});
