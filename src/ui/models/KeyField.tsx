import { Button } from "../kit/Button.tsx";
import { Field, Switch, TextInput } from "../kit/Controls.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { Hint } from "../kit/Text.tsx";
import { changeKey, forgetKey, keyFor, useKeys } from "./keys.ts";

interface KeyFieldProps {
  label: string;
  /** What it is filed under, and the server that it is for. */
  address: string;
  goesTo?: string;
}

export function KeyField({ label, address, goesTo = address }: KeyFieldProps) {
  const { secret, remembered } = useKeys((keys) => keyFor(keys, address));
  return (
    <>
      <Field label={label}>
        <TextInput
          type="password"
          autoComplete="off"
          disabled={goesTo.trim() === ""}
          value={secret}
          onChange={(to) => changeKey(address, { secret: to })}
        />
      </Field>
      {secret !== "" && (
        <>
          <Cluster>
            <Switch value={remembered} onChange={(on) => changeKey(address, { remembered: on })}>
              Remember it here
            </Switch>
            <Button look="link" onClick={() => forgetKey(address)}>
              Forget key
            </Button>
          </Cluster>
          <Hint>
            It goes only to {goesTo}, and{" "}
            {remembered ? "is stored unencrypted in this browser" : "is gone when this tab closes"}.
          </Hint>
        </>
      )}
    </>
  );
}
