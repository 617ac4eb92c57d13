import { Part } from "../kit/Card.tsx";
import { Facts } from "../kit/Text.tsx";

const SHORTCUTS = {
  Anywhere: { "?": "This list", Tab: "The next control", Esc: "Close a dialog" },
  Playground: { "Ctrl or ⌘ + Enter": "Run, pause or continue", ".": "One step" },
  "On a run with loops": { "L, Shift + L": "The next loop, or the one before", Esc: "Close the loop" },
  "In a timeline": { "↑ ↓": "The row before or after", "Home, End": "The first or last row" },
  "On a run's checkbox, under Runs": {
    "↑ ↓": "The run before or after",
    Space: "Select it",
    "S, F, U": "Mark it, or all that are selected, as succeeded, failed or unmarked",
    Delete: "Delete, which can be undone",
  },
  "Presenting a lesson": {
    "↑ ↓": "Choose a prediction",
    "← →": "A step back, or on to the next step, the next run and the answer",
    "Home, End": "The run's start or end",
    "Page Up, Page Down": "The lesson before or after",
  },
};

export function ShortcutList() {
  return Object.entries(SHORTCUTS).map(([where, keys]) => (
    <Part key={where} title={where}>
      <Facts facts={keys} />
    </Part>
  ));
}
