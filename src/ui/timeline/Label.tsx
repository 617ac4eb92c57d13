import { Badge } from "../kit/Badge.tsx";

export function Label({ success }: { success: boolean | null }) {
  if (success === null) return <Badge>no label</Badge>;
  return <Badge tone={success ? "new" : "plain"}>{success ? "succeeded" : "failed"}</Badge>;
}
