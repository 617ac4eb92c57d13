import { useEffect } from "react";
import { useParams } from "wouter";
import { parseRunLink } from "../../formats/link.ts";
import { InputError } from "../../run/input-error.ts";
import { messageOf } from "../../run/words.ts";
import { Hint } from "../kit/Text.tsx";
import { priceSimulatedAs, useModelChoice } from "../models/model-choice.ts";
import { changeDraft } from "../playground/draft.ts";
import { start, useLive } from "../playground/live.ts";
import { navigate } from "../routing.ts";
import { linkNotice } from "./release.ts";

export function OpenShared() {
  const { link = "" } = useParams();
  useEffect(() => {
    const timer = setTimeout(() => void open(link));
    return () => clearTimeout(timer);
  }, [link]);
  return <Hint>Opening the link…</Hint>;
}

/** A link runs only the simulated model, so it can spend nothing, download nothing and call nobody. */
async function open(text: string): Promise<void> {
  try {
    const { release, result, price, instructions, ...settings } = parseRunLink(text);
    if (useLive.getState().status !== "idle")
      throw new InputError("Stop the run in progress, and open the link again.");
    useModelChoice.setState({ kind: "simulated" });
    priceSimulatedAs(price);
    changeDraft({ ...settings, instructions, request: undefined, usesOwnGuard: false });

    const run = await start({ isFromLink: true });
    if (!run) return navigate("/playground", { replace: true });
    useLive.setState({ notice: linkNotice({ release, result }, run) });
  } catch (error) {
    useLive.setState({ notice: messageOf(error) });
    navigate("/playground", { replace: true });
  }
}
