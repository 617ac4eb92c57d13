import { Link } from "wouter";
import { parsePolicy } from "../../engine/policy-file.ts";
import { Button } from "../kit/Button.tsx";
import { Card } from "../kit/Card.tsx";
import { Field, NumberField, Options, Select } from "../kit/Controls.tsx";
import { Cluster, Page } from "../kit/Layout.tsx";
import { Hint } from "../kit/Text.tsx";
import { forgetKey, useKeys } from "../models/keys.ts";
import { useDailyBudget } from "./daily-budget.ts";
import { PricesCard } from "./PricesCard.tsx";
import { StorageCard } from "./StorageCard.tsx";
import { THEMES, useTheme } from "./theme.ts";

export function SettingsScreen() {
  return (
    <Page>
      <DailyBudget />
      <PricesCard />
      <Keys />
      <StorageCard />
      <Theme />
    </Page>
  );
}

function DailyBudget() {
  const { maxUsd } = useDailyBudget();
  function change(to: number) {
    const { daily } = parsePolicy({ daily: { maxUsd: to } }).policy;
    if (daily) useDailyBudget.setState(daily);
  }
  return (
    <Card title="Daily budget">
      <NumberField label="Dollars a day" value={maxUsd} onChange={change} />
      <Hint>
        It caps real spending over all runs and tabs in this browser, from midnight to midnight. Deleting runs
        does not refund it. Simulated and local models do not count, and a paid model counts only where its
        price is known. <Link href="/lessons/cost-ceiling">See the lesson</Link>
      </Hint>
    </Card>
  );
}

function Theme() {
  const { theme } = useTheme();
  return (
    <Card title="Look">
      <Field label="Theme">
        <Select value={theme} onChange={(to) => useTheme.setState({ theme: to })}>
          <Options of={THEMES} />
        </Select>
      </Field>
    </Card>
  );
}

function Keys() {
  const keys = Object.entries(useKeys().byAddress);
  return (
    <Card title="API keys">
      {keys.map(([address, { remembered }]) => (
        <Cluster key={address}>
          <Button aria-label={`Forget the key for ${address}`} onClick={() => forgetKey(address)}>
            Forget
          </Button>
          <code>{address}</code>
          <Hint>{remembered ? "stored in this browser" : "in this tab's memory"}</Hint>
        </Cluster>
      ))}
      {keys.length === 0 && <p>Loopscope holds no key. Enter one under Model in the Playground.</p>}
      <Hint>
        A key goes only to the address that it was entered for, and never into a run, a file or a link.
      </Hint>
    </Card>
  );
}
