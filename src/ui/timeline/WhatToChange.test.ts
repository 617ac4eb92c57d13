import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { WhatToChange } from "./WhatToChange.tsx";

const loop = (title, calls, costUsd) => ({
  remedies: [{ title }],
  waste: { calls, replies: 0, tokens: null, costUsd },
});

test("the advice is for the loop that cost most, as in the list of runs", () => {
  const loops = [loop("Mend the long loop.", 9, 0.01), loop("Mend the dear loop.", 3, 2)];
  expect(renderToStaticMarkup(createElement(WhatToChange, { loops }))).toContain("Mend the dear loop.");
});
