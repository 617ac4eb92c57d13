import { useMutation, useQuery } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import { useState } from "react";
import { deletePolicy, listPolicyNames, loadPolicy, savePolicy } from "../../storage/policies.ts";
import { Button } from "../kit/Button.tsx";
import { Field, TextInput } from "../kit/Controls.tsx";
import { Cluster } from "../kit/Layout.tsx";
import { Problem } from "../kit/Text.tsx";
import type { PolicyProps } from "./edit-policy.ts";

export function SavedPolicies({ choice, onChange }: PolicyProps) {
  const [typed, setTyped] = useState("");
  const name = typed.trim();
  const { data: names = [], refetch } = useQuery({ queryKey: ["policies"], queryFn: listPolicyNames });
  const action = useMutation({ mutationFn: (act: () => Promise<void>) => act(), onSuccess: () => refetch() });
  return (
    <>
      {names.map((saved) => (
        <Cluster key={saved}>
          <Button look="link" onClick={() => action.mutate(() => loadPolicy(saved).then(onChange))}>
            Use {saved}
          </Button>
          <Button
            look="quiet"
            aria-label={`Delete ${saved}`}
            title="Delete"
            onClick={() => action.mutate(() => deletePolicy(saved))}
          >
            <Trash2 size={14} />
          </Button>
        </Cluster>
      ))}
      <Field label="Name for this policy">
        <TextInput value={typed} onChange={setTyped} />
      </Field>
      <Button disabled={name === ""} onClick={() => action.mutate(() => savePolicy(name, choice))}>
        {names.includes(name) ? "Replace saved policy" : "Save policy"}
      </Button>
      {action.error && <Problem>{action.error.message}</Problem>}
    </>
  );
}
