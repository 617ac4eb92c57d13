import { version } from "../../../package.json";
import { isSameResult } from "../../formats/link.ts";
import type { Run } from "../../run/run.ts";

export const RELEASE = version;

/** Beyond loopback, `loopscope watch` serves the app under its token, which must not be passed on. */
const TOKEN_IN_PATH = /^\/t\/[\da-f]{32}\//;

/** The whole address of a page of the app. All that it carries is in the fragment, which no server sees. */
export function addressOf(path: string): string {
  return `${location.origin}${location.pathname.replace(TOKEN_IN_PATH, "/")}#${path}`;
}

export function otherReleaseNotice(release: string): string | null {
  return release === RELEASE
    ? null
    : `This link was made with Loopscope ${release}, and this is ${RELEASE}, so the result may differ.`;
}

/** Where a link's run may not be its sender's. */
export function linkNotice(
  { release, result }: { release: string; result: string },
  run: Run,
): string | null {
  const difference =
    !isSameResult(run, result) && "This run gave a different result than it did for the link's sender.";
  return [otherReleaseNotice(release), difference].filter(Boolean).join(" ") || null;
}
