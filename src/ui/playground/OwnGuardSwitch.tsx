import { Switch } from "../kit/Controls.tsx";
import { useDraft } from "./draft.ts";

export function OwnGuardSwitch() {
  const isOn = useDraft(({ usesOwnGuard }) => usesOwnGuard ?? false);
  return (
    <Switch value={isOn} onChange={(usesOwnGuard) => useDraft.setState({ usesOwnGuard })}>
      Use my guard in the next run
    </Switch>
  );
}
