/** Finds the loops of stored runs, for the Loops screen and for Runs. */
import { summariseLoops } from "../../analysis/loops/group.ts";
import { briefOf, type Brief } from "../../analysis/survey.ts";
import { surveyRuns, type SurveyedRun } from "../../storage/derived-runs.ts";
import type { RunRef } from "../../storage/runs.ts";
import { addWorkload } from "../../storage/workload.ts";
import { serve, type Job } from "../kit/worker-server.ts";

/**
 * The Runs screen sorts and filters its whole list at each progress report, so reports are throttled to this
 * interval.
 */
const REPORT_MS = 1000;

const known = new Map<string, SurveyedRun>();

function briefsOf(refs: RunRef[]): Map<string, Brief> {
  return new Map(
    refs.flatMap(({ id }) => {
      const surveyed = known.get(id);
      return surveyed ? [[id, briefOf(surveyed.survey, surveyed.tested)]] : [];
    }),
  );
}

const apiFor = ({ pause, report }: Job) => ({
  async summarise(refs: RunRef[]) {
    const surveys = await surveyRuns(refs, { known, onProgress: (share) => (report(share), pause()) });
    return { summary: summariseLoops(surveys), damaged: refs.length - surveys.length };
  },

  /** It reports the briefs so far, so that a long list fills in as it is read. */
  async brief(refs: RunRef[]) {
    let reportedMs = performance.now();
    function onProgress(share: number) {
      if (performance.now() - reportedMs >= REPORT_MS) {
        report({ share, briefs: briefsOf(refs) });
        reportedMs = performance.now();
      }
      return pause();
    }
    await surveyRuns(refs, { known, onProgress });
    return { share: 1, briefs: briefsOf(refs) };
  },

  addWorkload,
});

export type LoopsApi = ReturnType<typeof apiFor>;

serve(apiFor);
