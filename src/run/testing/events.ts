/** Short ways to write a run's events. */
const CHARGE = { usage: { inputTokens: 100, outputTokens: 10 }, costUsd: 0.01 };

export const weatherIn = (city) => ({ id: `id-${city}`, tool: "get_weather", args: { city } });

export const request = {
  type: "model-requested",
  purpose: "step",
  retry: 0,
  waitMs: 0,
  reserved: CHARGE,
  keptBack: CHARGE,
};

export function reply(...cities) {
  const calls = cities.map(weatherIn);
  return {
    type: "model-replied",
    purpose: "step",
    text: "Checking.",
    calls,
    charge: CHARGE,
    estimated: false,
    cutShort: false,
  };
}

export const ask = (call, city) => ({ type: "tool-requested", call, ...weatherIn(city) });
export const join = (call, city) => ({ ...ask(call, city), joinsReply: true });
export const result = (call, text) => ({ type: "tool-returned", call, status: "ok", text });

export function verdict(action, toolCall, more = {}) {
  const evidence = { calls: [], measured: null, limit: null, sentence: "It repeats itself." };
  return { type: "guard-fired", verdict: { guard: "duplicate", action, toolCall, evidence, ...more } };
}

/** The events are a second apart. */
export function runOf(...drafts) {
  return {
    id: "weather",
    origin: "library",
    status: "open",
    parentRunId: null,
    title: "Weather",
    startedAt: "2026-01-01T00:00:00.000Z",
    settings: null,
    source: {
      format: "Loopscope library",
      file: "your own loop",
      id: "weather",
      success: null,
      totals: null,
      hasEstimatedCost: false,
    },
    events: drafts.map((draft, place) => ({ ...draft, atMs: place * 1000, agent: "agent" })),
  };
}

const OBSERVED = { isObserved: true, told: "Do something else." };

const OBSERVED_STOP = verdict("stop", 2, { isObserved: true, guard: "steps", reason: "budget_exceeded" });

const OBSERVED_STEPS = [
  [request, reply(), join(1, "Paris"), result(1, "Rain.")],
  [request, reply(), join(2, "Paris"), verdict("refuse", 2, OBSERVED), result(2, "Rain.")],
  [request, OBSERVED_STOP, reply(), join(3, "Oslo"), join(4, "Lima"), result(3, "Snow."), result(4, "Fog.")],
];

/** Call 2 would have been refused, and the run would have stopped before its third step. */
export const OBSERVED_RUN = runOf(...OBSERVED_STEPS.flat());
