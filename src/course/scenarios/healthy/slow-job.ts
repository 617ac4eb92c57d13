import { calling } from "../../../agent/models/simulated/simulated-model.ts";
import { resultsOf } from "../../../agent/models/simulated/view.ts";
import { passesIf, wrongAbout } from "../checks.ts";
import type { Scenario } from "../scenario.ts";
import { createJobQueue, EXPORT_FILE } from "../worlds/job-queue.ts";

export const slowJob: Scenario = {
  id: "slow-job",
  title: "Slow job",
  story: "It polls a job with the same call until the job ends.",
  request: "Export last quarter's orders, and tell me where the file is.",
  done: "the job has finished and you can give the file's path",
  createWorld() {
    const { tools, percentDone } = createJobQueue();
    return {
      agents: [{ name: "operator", instructions: "You run jobs and see them through.", tools }],
      check: (answer) => passesIf(answer.includes(EXPORT_FILE), wrongAbout(["the finished file's path"])),
      measure: () => ({ name: "percent done", value: percentDone(), better: "higher" }),
      snapshot: () => ({ percentDone: percentDone() }),
    };
  },
  behaviour: {
    act(view) {
      const job = valueIn(view.text, "job");
      if (!job) return calling("start_export", {}, "I'll start the export.");
      if (valueIn(view.text, "file")) return "answer";
      const thought = view.calls.at(-1)?.refused
        ? "There is no other way to see the job."
        : "Not finished. I'll check again.";
      return calling("get_job", { job }, thought);
    },
    takeStock: (view) => ({
      learned: `The job's last report was ${resultsOf(view, "get_job").at(-1)?.text ?? "that it had started"}.`,
      missing: "the finished file",
    }),
    answer({ text }) {
      const file = valueIn(text, "file");
      return file ? `The export has finished. The file is ${file}.` : "The export has not finished.";
    },
  },
};

function valueIn(text: string, key: string): string | undefined {
  return new RegExp(`"${key}":"([^"]+)"`).exec(text)?.[1];
}
