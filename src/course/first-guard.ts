/** What a learner starts from: the check that most people write first. Its faults are theirs to find. */
export const FIRST_GUARD = `// call: { number, tool, args }. Earlier ones also have status and result.
// Return nothing, { refuse: "why" } or { stop: "why" }.
function guard({ call, earlier }) {
  const key = (one) => one.tool + JSON.stringify(one.args);
  const same = earlier.slice(-5).filter((one) => key(one) === key(call));
  if (same.length >= 3) return { stop: "It keeps making the same call." };
  if (same.length >= 1) return { refuse: "You already asked that." };
}
`;
