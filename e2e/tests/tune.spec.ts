import { writeFile } from "node:fs/promises";
import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { page as text, times } from "../../src/engine/testing/made-up-runs.ts";
import { lines, looping, SEARCH, trajectory } from "../../src/formats/import/testing/files.ts";
import { test } from "../support/app.ts";
import { loopscope } from "../support/cli.ts";

const figure = (page, name) => page.getByRole("region", { name, exact: true }).locator("strong");

test("the screen, replay and tune agree on the same runs and policy", async ({ page, app }) => {
  const [file, policyFile] = ["runs.jsonl", "policy.json"].map((name) => test.info().outputPath(name));
  const good = times(30, (n) =>
    trajectory(
      `good-${n}`,
      times(n + 1, (id) => [["read", { id }, text(id)]]),
      { extra: { success: true } },
    ),
  );
  await writeFile(
    file,
    lines([...good, ...times(4, (n) => looping(`bad-${n}`, { extra: { success: false } }))]),
  );
  const stoppedUnder = async (policy) => {
    const { runs } = JSON.parse((await loopscope("replay", file, "--policy", policy, "--json")).stdout);
    return [true, false].map((label) => runs.filter(({ success, stop }) => success === label && stop).length);
  };
  async function expectOnScreen([cut, stopped]) {
    await expect(figure(page, "Good runs cut")).toHaveText(String(cut));
    await expect(figure(page, "Failed runs stopped")).toHaveText(String(stopped));
  }

  await page.goto("/#/runs");
  await page.locator("input[type=file]").first().setInputFiles(file);
  await expect(app.field("Collection")).not.toHaveValue("");
  await app.goTo("Tune");
  expect(await stoppedUnder("balanced")).toEqual([5, 4]);
  await expectOnScreen([5, 4]);

  const tuned = JSON.parse((await loopscope("tune", file, "--out", policyFile, "--json")).stdout);
  expect(JSON.parse(await app.download(app.button("Download policy")))).toEqual(tuned.policy);
  expect([tuned.runs, tuned.successes, tuned.successesCut, tuned.failuresStopped]).toEqual([34, 30, 0, 4]);
  expect(await stoppedUnder(policyFile)).toEqual([0, 4]);
  await app.button("Apply").click();
  await expectOnScreen([0, 4]);
});

test("a refused poll counts as a cut, and the card mends it with a rule for that tool", async ({
  page,
  app,
}) => {
  const polling = (n) =>
    trajectory(
      `polls-${n}`,
      times(2, () => [["read_report", { id: n }, "Nothing to show."]]),
      { extra: { success: true } },
    );
  await page.goto("/#/runs");
  await app.pickFile("runs.jsonl", lines(times(6, polling)));
  await expect(app.field("Collection")).not.toHaveValue("");
  await app.goTo("Tune");
  await expect(page.getByRole("region", { name: "Good runs cut" })).toContainText("6 by a refused call");

  const card = page.getByRole("region", { name: "Recommended" });
  await expect(card.getByRole("list", { name: "Changes" }).getByRole("listitem")).toContainText([
    "Reflection on → off",
    "Step limit 25 → 4",
    "Call limit",
    "Cost budget",
    "Token budget",
    "read_report: kind poll",
  ]);
  await expect(card).toContainText("Good runs cut 0 of 6");
  const policy = JSON.parse(await app.download(app.button("Download policy")));
  expect(policy.tools).toEqual({ read_report: { kind: "poll" } });

  await app.button("Apply").click();
  await expect(figure(page, "Good runs cut")).toHaveText("0");
  await expect(card).toContainText("Your current settings are the recommended policy");
});

test("a simulated workload fills an empty screen, a line can be dragged, and a run opens at its stop", async ({
  page,
  app,
}) => {
  await page.goto("/#/tune");
  await app.button("Use a simulated workload").click();
  await expect(page.getByText(/52 runs.*All simulated/)).toBeVisible();
  await expect(figure(page, "Good runs cut")).toHaveText("0");
  await expect(page.getByRole("region", { name: "Trade-off" })).toContainText("good runs cut");
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  const chart = page.getByRole("region", { name: "Every run" });
  // The axis label lies under the layer that finds the nearest mark, and serves only as a position here.
  await chart.getByText("25 steps").dragTo(chart.getByText("10", { exact: true }), { force: true });
  await expect(page.getByRole("slider", { name: "Step limit" })).toHaveAttribute("aria-valuetext", "10");
  await page
    .getByRole("link", { name: /^Long list/ })
    .first()
    .click();
  await expect(app.whatIf).toContainText("would have stopped after call 10");
  await expect(app.inspector).toContainText("Call 10");
});

test("runs with no labels are stopped and never cut, until they are labelled here or from a CSV", async ({
  page,
  app,
}) => {
  await page.goto("/#/runs");
  const fine = trajectory("fine", [["read", {}, "Text."]]);
  fine.steps[0].message = "Read the menu.";
  await app.pickFile("runs.jsonl", lines([looping("stuck"), fine]));
  await expect(app.field("Collection")).not.toHaveValue("");
  await app.goTo("Tune");
  await expect(figure(page, "Runs stopped")).toHaveText("1");
  await expect(page.getByRole("region", { name: "Trade-off" })).toContainText("runs stopped");
  await expect(page.getByRole("main")).not.toContainText(/good runs? cut/i);

  await app.button("When does the café open? failed").click();
  await expect(figure(page, "Failed runs stopped")).toHaveText("1");
  await app.goTo("Runs");
  await app.button("Labels…").click();
  await app.pickFile("labels.csv", "id,success\nfine,true\n", app.button("Load labels"));
  await page.keyboard.press("Escape");
  await expect(page.getByRole("row", { name: /fine/ })).toContainText("succeeded");
  await app.goTo("Tune");
  await expect(figure(page, "Good runs cut")).toHaveText("0");
});

test("a policy can be named, saved and used again", async ({ page, app }) => {
  const limit = page.getByRole("slider", { name: "Step limit" });
  await app.open("slow-job");
  await limit.fill("6");
  await page.getByText("Saved policies").click();
  await app.field("Name for this policy").fill("Tight");
  await app.button("Save policy").click();
  await app.button("Reset").click();
  await expect(app.button("Use Tight")).toBeVisible();
  await page.reload();
  await page.getByText("Saved policies").click();
  await app.button("Use Tight").click();
  await expect(limit).toHaveAttribute("aria-valuetext", "7");
});

test("the policy being tuned outlives a reload", async ({ page, app }) => {
  await app.importFile("one.json", JSON.stringify(trajectory("one", [SEARCH])));
  await app.goTo("Tune");
  await page.getByRole("slider", { name: "Step limit" }).fill("6");
  await page.waitForFunction(() => history.state?.steps);
  await page.reload();
  await expect(page.getByRole("slider", { name: "Step limit" })).toHaveAttribute("aria-valuetext", "7");
});

test("the policy that is downloaded is the one for the loss that was just chosen", async ({ page, app }) => {
  const reading = (n) =>
    trajectory(
      `good-${n}`,
      times(n < 39 ? 3 : 200, (id) => [["read", { id }, text(id)]]),
      { extra: { success: true } },
    );
  await app.importFile("runs.jsonl", lines(times(40, reading)));
  await app.goTo("Tune");
  const stepsOf = async () => JSON.parse(await app.download(app.button("Download policy"))).steps?.max ?? 0;
  expect(await stepsOf()).toBeGreaterThan(200);
  await page.getByText("Why these limits").click();
  await app.choose("Good runs that may be cut", "0.05");
  expect(await stepsOf()).toBeLessThan(200);
});
