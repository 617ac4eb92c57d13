/** Answers the routes of `formats/watch-feed.ts`. */
import type { ServerResponse } from "node:http";
import { unescape } from "node:querystring";
import { text } from "node:stream/consumers";
import { parsePolicyText } from "../../engine/policy-file.ts";
import type { PolicyChoice } from "../../engine/presets.ts";
import { FEED_ROUTES, type Changes, type WatchStatus } from "../../formats/watch-feed.ts";
import { messageOf } from "../../run/words.ts";
import type { FileJournal } from "../journal/journal.ts";
import { HttpRefusal, sendJson, type Handler } from "./answer.ts";
import { LONGEST_WAIT_MS, type ChangeLog } from "./change-log.ts";

const RUN_ROUTE = /^feed\/runs\/([^/]+)(\/stop)?$/;

interface FeedSetup {
  journal: FileJournal;
  changes: ChangeLog;
  status(): WatchStatus;
  putPolicy: ((choice: PolicyChoice) => void) | undefined;
  stop(runId: string): boolean;
}

export function createFeed(setup: FeedSetup): Handler {
  const { journal, changes } = setup;

  async function changesSince(cursor: string, response: ServerResponse): Promise<Changes> {
    const waiting = new AbortController();
    const timer = setTimeout(() => waiting.abort(), LONGEST_WAIT_MS);
    response.once("close", () => waiting.abort());
    const changed = await changes.since(cursor, waiting.signal).finally(() => clearTimeout(timer));
    return { ...changed, status: setup.status() };
  }

  function stop(runId: string): object {
    if (setup.stop(runId)) return {};
    if (!journal.read(runId)) throw noSuchRun();
    throw new HttpRefusal(
      409,
      "Only an open run that goes through the proxy under --enforce can be stopped.",
    );
  }

  function putPolicy(file: string): object {
    if (!setup.putPolicy) throw new HttpRefusal(409, "The policy in force is a preset, and not a file.");
    try {
      setup.putPolicy(parsePolicyText(file));
    } catch (error) {
      throw new HttpRefusal(400, `The policy was not put in force. ${messageOf(error)}`);
    }
    return {};
  }

  return async (request, response) => {
    const [route = "", query] = (request.url ?? "").slice(1).split("?");
    const cursor = new URLSearchParams(query).get("cursor") ?? "";
    const [, id, isStop] = RUN_ROUTE.exec(route) ?? [];
    const method = isStop ? "POST" : route === FEED_ROUTES.policy ? "PUT" : "GET";
    if (request.method !== method) throw new HttpRefusal(405, `This route takes ${method}.`);

    if (route === FEED_ROUTES.status) return sendJson(response, setup.status());
    if (route === FEED_ROUTES.policy) return sendJson(response, putPolicy(await text(request)));
    if (route === FEED_ROUTES.changes()) return sendJson(response, await changesSince(cursor, response));
    if (id === undefined) throw new HttpRefusal(404, "The feed has no such route.");
    const answer = isStop ? stop(unescape(id)) : journal.updateSince(unescape(id), cursor);
    if (!answer) throw noSuchRun();
    sendJson(response, answer);
  };
}

function noSuchRun(): HttpRefusal {
  return new HttpRefusal(404, "There is no such run. Its file may have been deleted.");
}
