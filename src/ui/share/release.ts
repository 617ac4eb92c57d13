import { version } from "../../../package.json";

export const RELEASE = version;

/** The whole address of a page of the app. All that it carries is in the fragment, which no server sees. */
export function addressOf(path: string): string {
  return `${location.origin}${location.pathname}#${path}`;
}

export function otherReleaseNotice(release: string): string | null {
  return release === RELEASE
    ? null
    : `This link was made with Loopscope ${release}, and this is ${RELEASE}, so the result may differ.`;
}
