import { expect, it } from "vitest";
import { guessToolKind } from "./tool-name.ts";

it.each([
  ["search_orders", "read"],
  ["mcp__k8s__pods_list", "poll"],
  ["getJobStatus", "poll"],
  ["update_status", "write"],
  ["send_email", "send"],
  ["get_next_page", "auto"],
  ["can_send_mail", "auto"],
  ["check_job_status", "poll"],
  ["slack_post_message", "send"],
  ["add_issue_comment", "send"],
  ["send_command", "auto"],
  ["browser_go_forward", "auto"],
  ["browser_press_key", "poll"],
  ["get_order", "read"],
  ["Bash", "auto"],
  ["browser_click", "auto"],
])("takes %s for %s", (tool, kind) => {
  expect(guessToolKind(tool)).toBe(kind);
});
