import { useQuery } from "@tanstack/react-query";
import { useId } from "react";
import { isOllama, OLLAMA_WINDOW_WARNING } from "../../agent/models/hosted/ollama.ts";
import { PROVIDERS, type ProviderId } from "../../agent/models/hosted/providers.ts";
import { isBilled } from "../../agent/models/hosted/settings.ts";
import { plural } from "../../run/words.ts";
import { Button } from "../kit/Button.tsx";
import { Field, NumberField, Options, Select, Switch, TextInput } from "../kit/Controls.tsx";
import { Disclosure } from "../kit/Layout.tsx";
import { Failure, Hint } from "../kit/Text.tsx";
import { KeyField } from "./KeyField.tsx";
import { keyFor, useKeys } from "./keys.ts";
import { isLocalAccessDenied } from "./local-access.ts";
import {
  changeServer,
  parseContextWindow,
  serverOf,
  useModelChoice,
  type ServerChoice,
} from "./model-choice.ts";

export function ServerFields({ provider }: { provider: ProviderId }) {
  const server = serverOf(useModelChoice(), provider);
  const { baseUrl, model, protocol, contextWindow } = server;
  const { secret } = useKeys((keys) => keyFor(keys, baseUrl));
  const { seller, hint, baseUrl: usualUrl } = PROVIDERS[provider];
  const change = (to: Partial<ServerChoice>) => changeServer(provider, to);

  // Asked only on a click or a focus, so that a half-typed address or key is never sent anywhere.
  const listId = useId();
  const models = useQuery({
    queryKey: ["models", provider, baseUrl, secret],
    queryFn: async () =>
      (await import("../../agent/models/hosted/list-models.ts")).listModels({
        provider,
        baseUrl,
        apiKey: secret,
        isLocalAccessDenied,
      }),
    enabled: false,
    gcTime: 0,
  });
  const canList = baseUrl.trim() !== "" && (secret !== "" || !seller);

  const address = (
    <Field label="Base URL">
      <TextInput
        type="url"
        placeholder={usualUrl || "http://127.0.0.1:8080/v1"}
        value={baseUrl}
        onChange={(to) => change({ baseUrl: to })}
      />
    </Field>
  );
  return (
    <>
      {!seller && address}
      {hint && <Hint>{hint}</Hint>}
      <KeyField label={seller ? "API key" : "API key, if it needs one"} address={baseUrl} />
      <Field label="Model name">
        <TextInput
          list={listId}
          value={model}
          onChange={(to) => change({ model: to })}
          onFocus={() => canList && models.isPending && void models.refetch()}
        />
      </Field>
      <datalist id={listId}>
        {models.data?.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </datalist>
      <Button onClick={() => void models.refetch()}>
        {models.isFetching ? "Testing…" : "Test connection"}
      </Button>
      <Failure error={models.error} />
      {models.isSuccess && (
        <Hint>
          <output>
            Connected. It offers {plural(models.data.length, "model")}
            {model.trim() !== "" && !models.data.includes(model.trim()) && `, and does not list ${model}`}.
          </output>
        </Hint>
      )}
      {isOllama({ provider, baseUrl }) && contextWindow === "" && <Hint>{OLLAMA_WINDOW_WARNING}</Hint>}
      <Disclosure summary="Tool calls and more">
        <Field label="Tool calls">
          <Select value={protocol} onChange={(to) => change({ protocol: to })}>
            <Options
              of={{
                native: "The model's own",
                ...(["compatible", "openrouter"].includes(PROVIDERS[provider].api) && {
                  json: "JSON protocol, for a model with none",
                }),
              }}
            />
          </Select>
        </Field>
        <NumberField
          label="Context window in tokens"
          inputMode="numeric"
          placeholder={seller ? "from the price list" : "unknown"}
          value={contextWindow}
          onChange={(to) => change({ contextWindow: String(parseContextWindow(String(to))) })}
          onClear={() => change({ contextWindow: "" })}
        />
        {seller ? (
          address
        ) : (
          <Switch value={isBilled({ provider, ...server })} onChange={(billed) => change({ billed })}>
            It bills real money
          </Switch>
        )}
      </Disclosure>
    </>
  );
}
