/** Finds a call's arguments in a result. A call may have thousands, and searching for each in turn would be quadratic. */

/** Up to this many, the engine's own search for each is quicker than one pass for all. */
const FEW_NEEDLES = 64;

/** Where each needle starts in the text, overlaps included. The needles keep their order, and none may be empty. */
export function placesOf(needles: readonly string[], text: string): Map<string, number[]> {
  const found = new Map(needles.map((needle): [string, number[]] => [needle, []]));
  if (found.size > FEW_NEEDLES) {
    findInOnePass(found, text);
    return found;
  }
  for (const [needle, places] of found)
    for (let at = text.indexOf(needle); at >= 0; at = text.indexOf(needle, at + 1)) places.push(at);
  return found;
}

export function includesAny(text: string, needles: readonly string[]): boolean {
  if (needles.length <= FEW_NEEDLES) return needles.some((needle) => text.includes(needle));
  return [...placesOf(needles, text).values()].some((places) => places.length > 0);
}

/** Needles that begin alike share a branch. Where one ends, the branch has its list of places. */
interface Branch {
  next?: Map<number, Branch>;
  places?: number[];
}

function findInOnePass(found: Map<string, number[]>, text: string): void {
  const root: Branch = {};
  for (const [needle, places] of found) {
    let branch = root;
    for (let at = 0; at < needle.length; at += 1) {
      const next = (branch.next ??= new Map<number, Branch>());
      branch = next.get(needle.charCodeAt(at)) ?? {};
      next.set(needle.charCodeAt(at), branch);
    }
    branch.places = places;
  }
  for (let start = 0; start < text.length; start += 1) {
    let branch: Branch | undefined = root;
    for (let at = start; branch && at < text.length; at += 1) {
      branch = branch.next?.get(text.charCodeAt(at));
      branch?.places?.push(start);
    }
  }
}
