/** Runs are observed here, off the page's thread. A browser also slows a hidden tab's timers, and not a worker's. */
import "../zod-without-eval.ts";
import { serve, type Job } from "../kit/worker-server.ts";
import { feedAt } from "./feed.ts";
import { follow } from "./follow.ts";

const apiFor = ({ report }: Job) => ({
  /** One tab follows for all, since a browser opens only six connections to a server. Plain HTTP has no locks. */
  async followInTurn(page: string, token: string) {
    const work = () => follow(feedAt(page, token), report);
    await (navigator.locks?.request("loopscope-watch", work) ?? work());
  },
});

export type FollowApi = ReturnType<typeof apiFor>;

serve(apiFor);
